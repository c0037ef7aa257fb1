namespace Wellspring.Tests;

public static class QueueTests
{
    public static async Task WhatQueuesUpGoesInBatchesOf50(Server server)
    {
        var device = await server.NewPlayerAsync();
        var tiles = device.FreeTiles();
        List<Task<Game>> calls = [device.Wells.PlaceWellAsync(tiles[0])];
        for (var move = 0; move < 61; move++)
        {
            calls.Add(device.Wells.MoveWellAsync(tiles[move % 2], tiles[(move + 1) % 2]));
        }

        var games = await Task.WhenAll(calls);
        Sequence(["place-well", "batch", "batch"], device.Routes);
        Sequence([50, 11], device.Sent.Skip(1).Select(batch => JObject.Parse(batch.Body)["commands"]!.Count()));
        Equal(tiles[1], games[^1].Wells.Single().Coord);
    }

    public static async Task ARefusalFailsOnlyItsOwnCommand(Server server)
    {
        var device = await server.NewPlayerAsync();
        var tiles = device.FreeTiles();
        var first = device.Wells.PlaceWellAsync(tiles[0]);
        var before = device.Wells.PlaceWellAsync(tiles[1]);
        var occupied = device.Wells.PlaceWellAsync(tiles[1]);
        var offBoard = device.Wells.PlaceWellAsync(new Coord(-1, 0));
        var after = device.Wells.MergeWellsAsync(tiles[0], tiles[1]);
        // The replay must say where the batch stopped, as the lost reply did.
        device.Faults.Enqueue(Device.LoseReply());

        Equal(1, (await first).Wells.Count);
        Equal(2, (await before).Wells.Count);
        await Refused(Refusal.SpaceOccupied, occupied);
        await Refused(Refusal.OffBoard, offBoard);
        Equal(2, (await after).Wells.Single().Level.Number);
        Sequence(["place-well", "batch", "batch", "batch", "merge-wells"], device.Routes);
    }

    public static async Task CommandsNeverOvertakeAnotherCall(Server server)
    {
        var device = await server.NewPlayerAsync();
        var tiles = device.FreeTiles();
        var before = device.Wells.PlaceWellAsync(tiles[0]);
        var reset = device.Wells.ResetAsync();
        var after = tiles[1..3].Select(device.Wells.PlaceWellAsync).ToList();

        await Task.WhenAll(before, reset);
        await Task.WhenAll(after.Select(call => Refused(Refusal.NoGame, call)));
        Sequence(["place-well", "reset", "batch"], device.Routes);
        Equal(null, device.Wells.Current);
    }

    public static async Task AFailedBatchFailsAllItsCommandsAndFreesTheQueue(Server server)
    {
        var device = await server.NewPlayerAsync();
        var tiles = device.FreeTiles();
        var read = device.Progression.GetAsync();
        var calls = tiles[..2].Select(device.Wells.PlaceWellAsync).ToList();
        Enumerable.Repeat(Device.LoseRequest, 8).ToList().ForEach(device.Faults.Enqueue);

        await read;
        await Task.WhenAll(calls.Select(Throws<UnavailableException>));
        Equal(900, (await device.Wells.PlaceWellAsync(tiles[0])).Balance);
    }
}

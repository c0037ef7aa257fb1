namespace Wellspring.Tests;

public static class PredictionTests
{
    public static async Task TheBalanceAgreesToTheDropOnNineLevels(Server server)
    {
        server.Publish(Server.DeepSprings);
        var device = await server.NewPlayerAsync();
        var wells = Enumerable.Range(1, 9).Select(level => (level, new Coord(level % 8, level / 8)));
        var game = await device.SetGameAsync(10_000_000, [.. wells]);
        Sequence([.. Enumerable.Range(1, 9)], game.Wells.Select(well => well.Level.Number));
        Equal("Source fraîche", game.Rules.Levels[3].Name);

        foreach (var ms in new[] { 1, 142, 333, 999, 1001, 59_999, 3_600_007 })
        {
            await device.Wells.PlaceWellAsync(device.FreeTiles()[0]);
            await AgreesAfter(server, device, TimeSpan.FromMilliseconds(ms));
        }
        True(device.Game.Production.Earned > 5_000_000);
    }

    public static async Task HugeRatesAreExactUntilTheBalanceIsFull(Server server)
    {
        server.Publish(Server.DefaultRules.Replace("per_second = 4", "per_second = 1_000_000_000_007"));
        var device = await server.NewPlayerAsync();
        await device.SetGameAsync(0, (4, new Coord(0, 0)));
        await server.AdvanceAsync(TimeSpan.FromDays(400));
        Equal(Game.MaxAmount, device.Game.Balance);
        await AgreesAfter(server, device, TimeSpan.Zero);

        await device.SetGameAsync(0, (4, new Coord(0, 0)));
        await AgreesAfter(server, device, TimeSpan.FromMilliseconds(8_999_857));
        Equal(8_999_857_000_062_998, device.Game.Balance);
    }

    public static async Task TheOfflineCapRunsFromTheLastWrite(Server server)
    {
        server.Publish(Server.DeepSprings);
        var device = await server.NewPlayerAsync();
        var (hour, tile) = (TimeSpan.FromHours(1), new Coord(0, 0));
        Task Refuse() => Refused(Refusal.SpaceOccupied, device.Wells.PlaceWellAsync(tile));
        Task Replay()
        {
            device.Faults.Enqueue(Device.LoseReply());
            return device.Wells.PlaceWellAsync(device.FreeTiles()[0]);
        }
        Task ApplyNoneOfABatch()
        {
            // The last reply is the batch's, because the command after its refusal never gets through.
            Task[] calls = [device.Account.ExportAsync(), Refuse(), device.Wells.PlaceWellAsync(tile)];
            device.Faults.Enqueue(Device.Deliver);
            device.Faults.Enqueue(Device.Answer(403, ""));
            return Task.WhenAll(calls[0], calls[1], Throws<WellspringException>(calls[2]));
        }

        Func<Task>[] lastCalls =
        [
            device.Wells.GetUpdatedStateAsync,
            () => device.Wells.PlaceWellAsync(device.FreeTiles()[0]),
            Refuse,
            Replay,
            ApplyNoneOfABatch,
        ];
        foreach (var lastCall in lastCalls)
        {
            await device.SetGameAsync(100, (9, tile));
            await server.AdvanceAsync(hour / 2);
            await lastCall();
            await AgreesAfter(server, device, hour * 5);
            True(device.Game.Production.Forfeited > 0);
        }

        await server.AdvanceAsync(hour * 5);
        await Refuse();
        await AgreesAfter(server, device, hour);
    }

    public static async Task PricesGrowAsTheServerGrowsThem(Server server)
    {
        server.Publish(Server.DeepSprings.Replace("cost_growth_percent = 2", "cost_growth_percent = 317"));
        var device = await server.NewPlayerAsync();
        var start = await device.SetGameAsync(Game.MaxAmount);
        for (var made = 0; made < 24; made++)
        {
            var before = device.Game.Balance;
            var after = await device.Wells.PlaceWellAsync(device.FreeTiles()[0]);
            Equal(before - after.Balance, start.PriceOf(1, after: made));
        }
        Equal(device.Game.PriceOf(1), start.PriceOf(1, after: 24));
        Equal(Game.MaxAmount, start.PriceOf(1, after: 100));
    }

    public static async Task NewRulesAreFetchedOnceAReplyNamesThem(Server server)
    {
        var device = await server.NewPlayerAsync();
        var tiles = device.FreeTiles();
        server.Publish(Server.DefaultRules.Replace("per_second = 1", "per_second = 70"));
        await server.StartAsync();

        device.Faults.Enqueue(Device.Deliver);
        device.Faults.Enqueue(Device.Answer(404, ""));
        var despiteFailedFetch = await device.Wells.PlaceWellAsync(tiles[0]);
        Equal((1, 0), (despiteFailedFetch.Wells.Count, despiteFailedFetch.Rules.Revision));

        var game = await device.Wells.PlaceWellAsync(tiles[1]);
        Equal((1, 70), (game.Rules.Revision, game.Rules.Levels[0].PerSecond));
        await device.Wells.PlaceWellAsync(tiles[2]);
        Sequence(["place-well", "get-updated-state", "place-well", "get-updated-state", "place-well"], device.Routes);
        await AgreesAfter(server, device, TimeSpan.FromMilliseconds(12_345));
    }

    private static async Task AgreesAfter(Server server, Device device, TimeSpan absence)
    {
        await server.AdvanceAsync(absence);
        var predicted = device.Game.Balance;
        var reported = (await device.Wells.GetUpdatedStateAsync()).StateAs<JObject>()["currencyBalance"];
        Equal((long)reported!, predicted);
    }
}

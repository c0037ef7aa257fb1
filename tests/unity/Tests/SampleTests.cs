namespace Wellspring.Tests;

public static class SampleTests
{
    public static async Task ScriptsFillTypesShapedLikeTheSamples(Server server)
    {
        var device = await server.NewPlayerAsync();
        await device.SetGameAsync(1000);
        var scripts = device.Client.Scripts;
        Task<State> Call(string script, Dictionary<string, object> args) =>
            scripts.CallEndpointAsync<State>($"IdleClicker_{script}", args);

        await Call("PlaceWell", new() { ["coord"] = new Spot { x = 0, y = 1 } });
        await Call("PlaceWell", new() { ["coord"] = new { x = 2f, y = 2f } });
        await Call("MoveWell", new() { ["drag"] = new Coord(2, 2), ["drop"] = new Coord(3, 4) });
        var state = await Call("MergeWells", new() { ["drag"] = new Coord(0, 1), ["drop"] = new Coord(3, 4) });
        Equal((server.Now, 600), (state.timestamp, state.currencyBalance));
        Equal(new Spot { x = 3, y = 4, timestamp = server.Now }, state.wells_level2.Single());
        Equal((0, 1), (state.wells_level1.Count, state.unlockCounters["Well_Level3"]));

        await scripts.CallEndpointAsync("IdleClicker_Reset", new Dictionary<string, object>());
        await Refused(Refusal.NoGame, Call("PlaceWell", new() { ["coord"] = new Coord(0, 0) }));
        Equal(3, (await Call("GetUpdatedState", [])).obstacles.Count);
    }

    public static async Task BadCallsAreNotSent(Server server)
    {
        var device = await server.NewPlayerAsync();
        await Throws<ArgumentException>(device.Client.Scripts.CallEndpointAsync("IdleClicker_Unknown"));
        await Throws<ArgumentException>(device.Client.Scripts.CallEndpointAsync("IdleClicker_PlaceWell"));
        foreach (var coord in new object[] { new { x = 0.5, y = 0 }, new { x = 1 }, new { x = 1e12, y = 0 }, "0,0" })
        {
            var args = new Dictionary<string, object> { ["coord"] = coord };
            await Throws<ArgumentException>(device.Client.Scripts.CallEndpointAsync("IdleClicker_PlaceWell", args));
        }
        Equal(0, device.Sent.Count);
    }

    public static async Task RefusalsCarryTheSamplesCodes(Server server)
    {
        var device = await server.NewPlayerAsync();
        var wells = device.Wells;
        static Coord At(int x, int y = 0) => new(x, y);
        await device.SetGameAsync(0, (1, At(0)), (2, At(1)), (2, At(2)), (4, At(3)), (4, At(4)));
        True(device.Game.IsUnlocked(2) && !device.Game.IsUnlocked(3));

        (int Code, Refusal Refusal, Task Call)[] cases =
        [
            (3, Refusal.SpaceOccupied, wells.PlaceWellAsync(At(0))),
            (5, Refusal.WellNotFound, wells.MoveWellAsync(At(0, 1), At(0, 2))),
            (6, Refusal.SameTile, wells.MoveWellAsync(At(0), At(0))),
            (7, Refusal.DifferentLevels, wells.MergeWellsAsync(At(0), At(1))),
            (8, Refusal.MaxLevel, wells.MergeWellsAsync(At(3), At(4))),
            (9, Refusal.OffBoard, wells.PlaceWellAsync(At(-1))),
            (10, Refusal.LevelLocked, wells.MergeWellsAsync(At(1), At(2))),
            (10504, Refusal.NotEnoughWater, wells.PlaceWellAsync(At(0, 1))),
        ];
        foreach (var (code, refusal, call) in cases)
        {
            await Refused(refusal, call);
            Equal(code, (int)refusal);
        }
    }

#pragma warning disable CS0649 // Json.NET assigns these.
    private struct State
    {
        public long timestamp, currencyBalance;
        public List<Spot> obstacles, wells_level1, wells_level2;
        public Dictionary<string, int> unlockCounters;
    }
#pragma warning restore CS0649

    private struct Spot
    {
        public int x, y;
        public long timestamp;
    }
}

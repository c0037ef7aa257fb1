namespace Wellspring.Tests;

public static class RetryTests
{
    public static async Task EveryKindOfFailureIsRetriedUnchangedAndChargedOnce(Server server)
    {
        var device = await server.NewPlayerAsync();
        Fault[] faults =
        [
            Device.LoseRequest,
            Device.Answer(429, """{"message":"Too Many Requests"}""", KeyValuePair.Create("retry-after", "40")),
            Device.Answer(502, "<html>Bad Gateway</html>"),
            Device.Answer(504, ""),
            Device.Answer(200, "<html>Sign in to this Wi-Fi</html>"),
            Device.LoseReply(),
        ];
        Array.ForEach(faults, device.Faults.Enqueue);

        var game = await device.Wells.PlaceWellAsync(device.FreeTiles()[0]);
        Equal(900, game.Balance - game.Production.Earned);
        Equal(7, device.Sent.Count);
        var attempts = device.Sent
            .Select(sent => (sent.Headers["Idempotency-Key"], sent.Headers["Base-Version"], sent.Body));
        Equal(1, attempts.Distinct().Count());

        double[] limits = [0.5, 1, 2, 4, 8, 15];
        Equal(limits.Length, device.Delays.Count);
        var backoffs = device.Delays.Select((delay, index) => delay.TotalSeconds - (index == 1 ? 40 : 0));
        True(backoffs.Zip(limits, (wait, limit) => wait >= limit / 2 && wait <= limit).All(isWithin => isWithin));
    }

    public static async Task JsonThatIsNotTheApisIsRetried(Server server)
    {
        var device = await server.NewPlayerAsync();
        var tile = device.FreeTiles()[0];
        Func<Task>[] calls =
        [
            device.Wells.GetUpdatedStateAsync,
            () => device.Wells.PlaceWellAsync(tile),
            device.Progression.GetAsync,
            device.Progression.ClaimGiftAsync,
            device.Account.ExportAsync,
            () => device.Account.SignOutOthersAsync(),
            device.Account.SignInAsNewGuestAsync,
        ];
        foreach (var call in calls)
        {
            device.Sent.Clear();
            device.Faults.Enqueue(Device.Answer(200, """{"captive":true}"""));
            await call();
            Equal(device.Sent[0].Route, device.Sent[1].Route);
        }
    }

    public static async Task TheServersOwnRateLimitIsWaitedOut(Server server)
    {
        server.Publish(Server.DefaultRules.Replace("writes_per_minute = 600", "writes_per_minute = 2"));
        var device = await server.NewPlayerAsync();
        foreach (var tile in device.FreeTiles()[..2])
        {
            await device.Wells.PlaceWellAsync(tile);
        }
        Equal(2, device.Game.Wells.Count);
        True(device.Delays.Single() >= TimeSpan.FromMinutes(1));
    }

    public static async Task GivesUpOnAStoppedServerAndCarriesOnLater(Server server)
    {
        var device = await server.NewPlayerAsync();
        var client = new WellspringClient(server.Url, device, device, device, new RetryPolicy { Attempts = 1 });
        server.Stop();
        var error = await Throws<UnavailableException>(client.Wells.GetUpdatedStateAsync());
        Equal((0, "no-reply"), (error.Status, error.Name));

        await server.StartAsync();
        Equal(1000, (await client.Wells.GetUpdatedStateAsync()).Balance);
    }

    public static async Task AnUnusableSaveIsNotRetriedAndCanBeReset(Server server)
    {
        var players = new[] { await server.NewPlayerAsync(), await server.NewPlayerAsync() };
        foreach (var player in players)
        {
            await player.SetGameAsync(0, (1, new Coord(4, 4)));
        }
        await server.StartAsync("--rules", "tests/client/rules/narrow-wells.toml");

        var wells = await server.NewDeviceAsync(players[0].SessionToken);
        Equal("save-unusable", (await Throws<UnavailableException>(wells.Wells.GetUpdatedStateAsync())).Name);
        await wells.Wells.ResetAsync();
        Equal(1000, (await wells.Wells.GetUpdatedStateAsync()).Balance);
        Equal(0, wells.Delays.Count);

        using var game = new LiveGame((await server.NewDeviceAsync(players[1].SessionToken)).Client);
        Equal("save-unusable", (await Throws<UnavailableException>(game.OpenAsync())).Name);
        await game.ResetAsync();
        Equal(1000, game.AmountOf("water"));
    }

    public static async Task AGatewaysRefusalIsNotRetried(Server server)
    {
        var device = await server.NewPlayerAsync();
        foreach (var body in new[] { """{"message":"Forbidden"}""", """{"name":"Proxy","detail":"Blocked"}""" })
        {
            device.Faults.Enqueue(Device.Answer(403, body));
            var error = await Throws<WellspringException>(device.Wells.PlaceWellAsync(device.FreeTiles()[0]));
            Equal((403, "unexpected-reply"), (error.Status, error.Name));
        }
        Equal(2, device.Sent.Count);
        Equal(1000, device.Game.Balance);
    }

    public static async Task AReplayAfterAResetGivesTheNewGame(Server server)
    {
        var device = await server.NewPlayerAsync();
        var other = await server.NewDeviceAsync(device.SessionToken);
        device.Faults.Enqueue(Device.LoseReply(other.Wells.ResetAsync));

        var game = await device.Wells.PlaceWellAsync(device.FreeTiles()[0]);
        Equal((1000, 0), (game.Balance, game.Wells.Count));
        Sequence(["place-well", "place-well", "get-updated-state"], device.Routes);
    }

    public static async Task ARetryThatHasOutlivedItsReceiptIsNotAppliedAgain(Server server)
    {
        var device = await server.NewPlayerAsync();
        var other = await server.NewDeviceAsync(device.SessionToken);
        var tiles = device.FreeTiles();
        device.Faults.Enqueue(Device.LoseReply(async () =>
        {
            for (var move = 0; move < 17; move++)
            {
                await other.Wells.MoveWellAsync(tiles[move], tiles[move + 1]);
            }
        }));

        var error = await Throws<WellspringException>(device.Wells.PlaceWellAsync(tiles[0]));
        Equal("base-version-stale", error.Name);
        Equal(tiles[17], device.Game.Wells.Single().Coord);
        Equal(2, (await device.Wells.PlaceWellAsync(tiles[0])).Wells.Count);
    }

    public static async Task GameAndProgressCountTheirVersionsApart(Server server)
    {
        var device = await server.NewPlayerAsync();
        for (var reset = 0; reset < 20; reset++)
        {
            await device.Wells.ResetAsync();
        }
        // The first read of progress is a write: it gives the player a character.
        await device.Progression.ClaimGiftAsync();
        await device.Wells.ResetAsync();
        await device.Progression.SetNameAsync("Pip");
        Sequence(["1", "21", "2"], device.Sent.TakeLast(3).Select(sent => sent.Headers["Base-Version"]));
    }
}

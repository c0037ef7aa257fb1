using System.Text;
using Newtonsoft.Json;

namespace Wellspring.Tests;

/// <summary>The Unity client, as tests/scenarios/device.py drives it.</summary>
internal sealed class Driver : IDisposable
{
    private readonly FalseDevice device;
    private readonly WellspringClient client;
    private readonly LiveGame game;
    private readonly List<object> outcomes = [];
    private readonly List<object> events = [];
    private string? maintenance;

    private Driver(string url, string folder, string clientVersion)
    {
        device = new FalseDevice(folder);
        var sessions = new NamedSessionStore(device, "scenario", "former");
        client = new WellspringClient(new Uri(url), device, sessions, device) { ClientVersion = clientVersion };
        game = new LiveGame(client, device);
        game.CatalogueChanged += _ => events.Add(new { name = "catalogueChanged" });
        game.Noticed += notice =>
            events.Add(new { name = "noticed", kind = notice.Kind, amounts = Texts(notice.Amounts) });
        game.Found += find => events.Add(new { name = "found", tables = find.Tables, prizes = Texts(find.Prizes) });
        game.Stopped += reason => events.Add(new { name = "stopped", reason = reason.Name });
        game.CameBack += absence =>
        {
            var ms = absence.Length.TotalMilliseconds;
            events.Add(new { name = "cameBack", ms, earned = Texts(absence.Earned) });
        };
        game.Changed += () =>
        {
            var message = game.Outage?.Name == "maintenance" ? game.Outage.Message : null;
            if (message != null && message != maintenance)
            {
                events.Add(new { name = "maintenance", message });
            }
            maintenance = message;
        };
    }

    public void Dispose() => game.Dispose();

    private static void Main(string[] args) => MainThread.Run(async () =>
    {
        UnityEngine.StandIn.Current = new();
        Console.InputEncoding = Console.OutputEncoding = new UTF8Encoding();
        using var driver = new Driver(args[0], args[1], args[2]);
        while (Console.ReadLine() is string line)
        {
            Console.WriteLine(await driver.RunAsync(Json.Parse(line)!));
        }
    });

    private static Dictionary<string, string> Texts(Amounts amounts) =>
        amounts.ToDictionary(each => each.Key, each => each.Value.ToString());

    private static PlayCommand CommandIn(JToken json)
    {
        Coord Tile(string member) => Coord.From((JObject)json[member]!);
        return ((string?)json["type"], (string?)json["times"]) switch
        {
            ("buy", _) => PlayCommand.Buy((string)json["piece"]!),
            ("move", _) => PlayCommand.Move(Tile("from"), Tile("to")),
            ("swap", _) => PlayCommand.Swap(Tile("from"), Tile("to")),
            ("merge", _) => PlayCommand.Merge(Tile("from"), Tile("to")),
            ("tap", _) => PlayCommand.Tap(Tile("at")),
            ("sell", _) => PlayCommand.Sell(Tile("at")),
            (_, null) => PlayCommand.Do((string)json["action"]!),
            (_, "max") => PlayCommand.DoMax((string)json["action"]!),
            (_, var times) => PlayCommand.Do((string)json["action"]!, Amount.Parse(times)),
        };
    }

    private async Task<string> RunAsync(JObject line)
    {
        device.MoveTo(TimeSpan.FromTicks((long)line["monotonic"]! * TimeSpan.TicksPerMillisecond));
        line["calls"]!.ToList().ForEach(Start);
        await device.SettleAsync(() => game.Update(line.Moment("wall")!.Value.UtcDateTime));

        var (resources, pieces) = (game.Catalogue?.Resources ?? [], game.View?.Board?.Pieces ?? []);
        var report = JsonConvert.SerializeObject(new
        {
            playerId = client.Account.PlayerId,
            amounts = resources.ToDictionary(each => each.Id, each => $"{game.AmountOf(each.Id)}"),
            pieces = pieces.Select(piece => new { x = piece.At.X, y = piece.At.Y, piece = piece.Id }),
            mail = (game.View?.Mail ?? []).Select(letter => letter.Id),
            isSaved = game.IsSaved,
            outcomes,
            events,
        });
        outcomes.Clear();
        events.Clear();
        return report;
    }

    private async void Start(JToken call)
    {
        try
        {
            outcomes.Add(new { id = call["id"], value = await CallAsync(call) });
        }
        catch (WellspringException error)
        {
            outcomes.Add(new { id = call["id"], error = error.Name });
        }
    }

    private async Task<object?> CallAsync(JToken call)
    {
        string Text(string member) => (string)call[member]!;
        switch (Text("name"))
        {
            case "open": await game.OpenAsync(); return null;
            case "reset": await game.ResetAsync(); return null;
            case "pause": game.Pause(); return null;
            case "resume": game.Resume(); return null;
            case "expectNotice": game.ExpectNotice(); return null;
            case "setName": await client.Account.SetDisplayNameAsync(Text("text")); return null;
            case "signOut": await client.Account.SignOutAsync(); return null;
            case "createRecoveryCode": return await client.Account.CreateRecoveryCodeAsync();
            case "recover": return await client.Account.SignInWithRecoveryCodeAsync(Text("code"));
            case "link": return await client.Account.LinkAsync(Text("idToken"));
            case "format": return Amount.Parse(Text("amount")).ToShortString();
            case "compare": return Amount.Parse(Text("amount")).CompareTo(Amount.Parse(Text("other")));
            case "send":
                var result = await game.SendAsync(CommandIn(call["command"]!));
                return new { times = $"{result.Times}", gave = Texts(result.Gave) };
            case "quote":
                game.WatchQuotes([CommandIn(call)]);
                return game.QuoteOf(CommandIn(call)) is Quote quote
                    ? new { times = $"{quote.Times}", costs = Texts(quote.Total.Costs) }
                    : null;
            case "redeem":
                var redemption = await game.RedeemAsync(Enum.Parse<PurchaseStore>(Text("store"), true), Text("proof"));
                return new { outcome = redemption.Outcome, shouldFinish = redemption.ShouldFinish };
            case "leaderboard":
                var own = (await game.GetLeaderboardAsync(Text("board"))).Own;
                return new { rank = own.Rank, name = own.Name, score = $"{own.Score}" };
            case "getData":
                var data = await client.Account.GetDataAsync<JToken>();
                return new { data = data.Value, version = data.Version };
            case "setData":
                var written = await client.Account.SetDataAsync(call["data"], (long)call["version"]!);
                return new { version = written.Version };
            default: throw new ArgumentException($"There is no such call: {call}");
        }
    }
}

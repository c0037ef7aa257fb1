#nullable enable

using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Newtonsoft.Json.Linq;

namespace Wellspring
{
    /// <summary>Stands in for <c>CloudCodeService.Instance</c> in Unity's Idle Clicker sample.</summary>
    public sealed class SampleScripts
    {
        private const string Reset = "IdleClicker_Reset";

        private readonly WellsClient wells;

        internal SampleScripts(WellsClient wells) => this.wells = wells;

        /// <summary>Runs a script and returns the state, or the default value after a reset.</summary>
        public async Task<T> CallEndpointAsync<T>(string script, IReadOnlyDictionary<string, object>? args = null)
        {
            if (script == Reset)
            {
                await wells.ResetAsync();
                return default!;
            }
            return (await PlayAsync(script, args)).StateAs<T>();
        }

        public Task CallEndpointAsync(string script, IReadOnlyDictionary<string, object>? args = null) =>
            CallEndpointAsync<object>(script, args);

        private Task<Game> PlayAsync(string script, IReadOnlyDictionary<string, object>? args) => script switch
        {
            "IdleClicker_GetUpdatedState" => wells.GetUpdatedStateAsync(),
            "IdleClicker_PlaceWell" => wells.PlaceWellAsync(Tile(args, "coord")),
            "IdleClicker_MoveWell" => wells.MoveWellAsync(Tile(args, "drag"), Tile(args, "drop")),
            "IdleClicker_MergeWells" => wells.MergeWellsAsync(Tile(args, "drag"), Tile(args, "drop")),
            _ => throw new ArgumentException($"There is no script named {script}.", nameof(script)),
        };

        // Checked here, because the server would refuse a whole batch for one malformed command.
        private static Coord Tile(IReadOnlyDictionary<string, object>? args, string name)
        {
            var json = args?.GetValueOrDefault(name) is object value ? Json.From(value) as JObject : null;
            return Whole(json, "x") is int x && Whole(json, "y") is int y
                ? new Coord(x, y)
                : throw new ArgumentException($"{name} must have a whole x and y.", nameof(args));
        }

        private static int? Whole(JObject? json, string member)
        {
            var token = json?.GetValue(member, StringComparison.OrdinalIgnoreCase);
            var number = token?.Type is JTokenType.Integer or JTokenType.Float ? (double)token : double.NaN;
            return number % 1 == 0 && Math.Abs(number) <= int.MaxValue ? (int)number : null;
        }
    }
}

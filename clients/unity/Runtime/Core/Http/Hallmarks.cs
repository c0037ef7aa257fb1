#nullable enable

using System;
using Newtonsoft.Json.Linq;

namespace Wellspring
{
    /// <summary>
    /// A member that each route's reply has, since a Wi-Fi sign-in page or a wrong URL can answer 200 to anything.
    /// </summary>
    internal static class Hallmarks
    {
        public static bool IsForeign(string route, JObject body) =>
            Of(route) is string hallmark && !body.ContainsKey(hallmark);

        /// <summary>Null for Reset, signing out and deleting, whose replies have no members.</summary>
        private static string? Of(string route) => route switch
        {
            "sign-in" or "account/sign-out-others" => "sessionToken",
            "account/create-recovery-code" => "recoveryCode",
            "account/export" => "playerId",
            "account/get-data" or "account/set-data" => "version",
            "account/link" => "linked",
            "account/set-name" => "name",
            "play" => "game",
            "purchases/redeem" => "outcome",
            "leaderboard" or "progression/leaderboard" => "own",
            "get-updated-state" or "place-well" or "move-well" or "merge-wells" or "batch" => "rulesRevision",
            _ => route.StartsWith("progression/", StringComparison.Ordinal) ? "progress" : null,
        };
    }
}

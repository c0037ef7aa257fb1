#nullable enable

using System.Collections.Generic;

namespace Wellspring
{
    public enum Leaderboard
    {
        Stage,
        Distance,
    }

    [Preserve]
    public sealed class Standings
    {
        /// <summary>The top 100, best first.</summary>
        public readonly List<Standing> Entries = new();
        public readonly Standing Own = new();
    }

    [Preserve]
    public sealed class Standing
    {
        /// <summary>From 1. Null for a player who is not in the list.</summary>
        public readonly int? Rank;
        /// <summary>As a player typed it, so show it with rich text off.</summary>
        public readonly string Name = "";
        public readonly long Score;
    }
}

#nullable enable

using System.Collections.Generic;

namespace Wellspring
{
    /// <summary>What a game needs to draw the board and predict the balance.</summary>
    [Preserve]
    public sealed class GameRules
    {
        public readonly BoardSize Board = new();
        public readonly long StartingWater;
        /// <summary>Wells stop this long after the last write. Null if they never stop.</summary>
        public readonly long? OfflineCapSeconds;
        public readonly long WritesPerMinute;
        /// <summary>Lowest first.</summary>
        public readonly List<WellLevel> Levels = new();

        /// <summary>Changes when rules are published, and the board may then need drawing again.</summary>
        public long Revision { get; internal set; }
    }

    [Preserve]
    public sealed class BoardSize
    {
        public readonly int Width;
        public readonly int Height;
    }

    [Preserve]
    public sealed class WellLevel
    {
        /// <summary>From 1.</summary>
        public readonly int Number;
        public readonly string Id = "";
        public readonly string Name = "";
        /// <summary>The price of the first one. <see cref="Game.PriceOf"/> has the price of the next.</summary>
        public readonly long Cost;
        public readonly int CostGrowthPercent;
        public readonly long PerSecond;
        public readonly long UnlockAt;
    }
}

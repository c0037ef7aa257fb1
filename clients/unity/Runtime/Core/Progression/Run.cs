#nullable enable

using System.Collections.Generic;

namespace Wellspring
{
    /// <summary>A hill and a fight, as the server dealt them. Play it with a <see cref="Descent"/>.</summary>
    [Preserve]
    public sealed class Run
    {
        public readonly string Id = "";
        public readonly string Character = "";
        public readonly string Theme = "";
        public readonly long Stage;
        /// <summary>The index of the character's tile in row 0.</summary>
        public readonly int Start;
        public readonly RunHero Hero = new();
        public readonly RunEnemy Enemy = new();
        public readonly long PickupCoins;
        public readonly long WinCoins;
        public readonly long StartedAt;
        /// <summary>The run cannot be finished before <see cref="StartedAt"/> plus this for each tap.</summary>
        public readonly long MsPerTap;
        /// <summary>Even rows are one tile wider than odd rows.</summary>
        public readonly List<List<HillTile>> Rows = new();
    }

    [Preserve]
    public sealed class RunHero
    {
        public readonly long MaxHp;
        public readonly long Damage;
        public readonly long Heal;
    }

    [Preserve]
    public sealed class RunEnemy
    {
        public readonly long Lives;
        public readonly long Damage;
    }

    [Preserve]
    public sealed class HillTile
    {
        public readonly Ground Ground;
        public readonly Pickup? Item;
    }

    [Preserve]
    public sealed class RunResult
    {
        public readonly RunOutcome Outcome;
        /// <summary>What was paid, within the daily limit.</summary>
        public readonly long Coins;
        /// <summary>The number of the last row landed on.</summary>
        public readonly int Rows;
    }

    public enum Ground
    {
        Normal,
        Hole,
        Locked,
        Left,
        Right,
    }

    public enum Pickup
    {
        Coin,
        Sword,
        Heart,
        Strike,
    }

    public enum RunOutcome
    {
        Won,
        Lost,
        Escaped,
    }
}

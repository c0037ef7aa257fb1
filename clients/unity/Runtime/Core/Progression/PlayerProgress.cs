#nullable enable

using System.Collections.Generic;

namespace Wellspring
{
    /// <summary>A player's Coins, characters, gift and achievements. Times are Unix milliseconds.</summary>
    [Preserve]
    public sealed class PlayerProgress
    {
        /// <summary>The server's time.</summary>
        public readonly long Timestamp;
        public readonly long Coins;
        /// <summary>The display name, as it was typed. Null until one is set.</summary>
        public readonly string? Name;
        /// <summary>The id of the character that the next run is played with.</summary>
        public readonly string Selected = "";
        public readonly List<Character> Characters = new();
        /// <summary>The id of the open run, if there is one.</summary>
        public readonly string? OpenRun;
        public readonly long RunCoinsToday;
        public readonly long DailyCoinLimit;
        /// <summary>Rows since the last loss.</summary>
        public readonly long Distance;
        public readonly long BestStage;
        public readonly long BestDistance;
        public readonly Gift Gift = new();
        public readonly List<Achievement> Achievements = new();
    }

    /// <summary>One that is not owned is shown as it would start.</summary>
    [Preserve]
    public sealed class Character
    {
        public readonly string Id = "";
        public readonly string Name = "";
        public readonly bool Owned;
        public readonly long Level;
        public readonly long Stage;
        public readonly long Price;
        public readonly long UpgradePrice;
        public readonly long MaxHp;
        public readonly long Damage;
        public readonly long Heal;
    }

    /// <summary>The next daily gift.</summary>
    [Preserve]
    public sealed class Gift
    {
        public readonly bool Available;
        /// <summary>The start of the day on which it can be claimed.</summary>
        public readonly long AvailableAt;
        public readonly long Coins;
        /// <summary>Consecutive days claimed before it.</summary>
        public readonly long Streak;
        /// <summary>The list that consecutive days walk.</summary>
        public readonly List<long> Amounts = new();
    }

    [Preserve]
    public sealed class Achievement
    {
        public readonly string Id = "";
        public readonly string Name = "";
        public readonly string Counter = "";
        /// <summary>The id of the level that a <c>wells-made</c> counter counts.</summary>
        public readonly string? Level;
        public readonly long Value;
        public readonly long Threshold;
        public readonly long Reward;
        public readonly bool Claimed;
    }
}

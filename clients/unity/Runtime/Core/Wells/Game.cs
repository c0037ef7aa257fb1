#nullable enable

using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace Wellspring
{
    /// <summary>
    /// A game as one reply described it, and what follows from that with no further call. Times are the
    /// server's, in Unix milliseconds, and levels are numbered from 1.
    /// </summary>
    public sealed class Game
    {
        /// <summary>Where balances and prices stop rising.</summary>
        public const long MaxAmount = (1L << 53) - 1;

        private readonly JObject state;
        private readonly long balanceAtTimestamp;
        private readonly List<long> prices;
        private readonly IClock clock;
        private readonly TimeSpan receivedAt;

        /// <summary>Only a reply that <paramref name="wrote"/> the game restarts the offline cap.</summary>
        internal Game(JObject reply, GameRules rules, bool wrote, IClock clock)
        {
            this.clock = clock;
            receivedAt = clock.Elapsed;
            state = reply.Read<JObject>("state");
            balanceAtTimestamp = state.Read<long>("currencyBalance");
            prices = Items(reply, "prices").Select(price => (long)price).ToList();

            Rules = rules;
            Timestamp = state.Read<long>("timestamp");
            Production = reply.Read<Production>("production");
            ProductionStopsAt = (wrote ? Timestamp : Production.Since) + (rules.OfflineCapSeconds * 1000);
            Obstacles = Items(state, "obstacles").Cast<JObject>().Select(Coord.From).ToList();
            Wells = rules.Levels.SelectMany(WellsOf).ToList();
        }

        public GameRules Rules { get; }

        /// <summary>When the server described this game.</summary>
        public long Timestamp { get; }

        /// <summary>What the wells made before <see cref="Timestamp"/>, while the player was away.</summary>
        public Production Production { get; }

        /// <summary>When the offline cap stops the wells, unless another call restarts it. Null with no cap.</summary>
        public long? ProductionStopsAt { get; }

        public IReadOnlyList<Coord> Obstacles { get; }

        public IReadOnlyList<Well> Wells { get; }

        /// <summary>The server's time, behind by the reply's journey. The device's date plays no part.</summary>
        public long Now => Timestamp + ((clock.Elapsed - receivedAt).Ticks / TimeSpan.TicksPerMillisecond);

        /// <summary>The Water to show in this frame.</summary>
        public long Balance => BalanceAt(Now);

        /// <summary>The Water that the server would report at <paramref name="time"/>, to the drop.</summary>
        public long BalanceAt(long time)
        {
            var until = Math.Max(Timestamp, Math.Min(time, ProductionStopsAt ?? time));
            BigInteger balance = balanceAtTimestamp;
            foreach (var well in Wells)
            {
                balance += well.OutputBy(until) - well.OutputBy(Timestamp);
            }
            return Saturate(balance);
        }

        /// <summary>The price of a level's next well, <paramref name="after"/> that many more are made.</summary>
        public long PriceOf(int level, int after = 0)
        {
            var factor = 100 + Rules.Levels[level - 1].CostGrowthPercent;
            var price = prices[level - 1];
            for (var made = 0; made < after; made++)
            {
                price = Saturate((((BigInteger)price * factor) + 99) / 100);
            }
            return price;
        }

        /// <summary>Progress towards the level's <see cref="WellLevel.UnlockAt"/>.</summary>
        public long UnlockCounterOf(int level) =>
            state.Read<JObject>("unlockCounters").Read<long>(FormattableString.Invariant($"Well_Level{level}"));

        public bool IsUnlocked(int level) => Rules.Levels[level - 1].UnlockAt <= UnlockCounterOf(level);

        public Well? WellAt(Coord coord) => Wells.FirstOrDefault(well => well.Coord == coord);

        /// <summary>The API's <c>state</c> as your own type, such as the sample's <c>IdleClickerResult</c>.</summary>
        public T StateAs<T>() => state.ToObject<T>(new JsonSerializer())!;

        private static long Saturate(BigInteger amount) => (long)BigInteger.Min(amount, MaxAmount);

        private static JArray Items(JObject json, string member) => json.Read<JArray>(member);

        private IEnumerable<Well> WellsOf(WellLevel level) =>
            from JObject well in Items(state, FormattableString.Invariant($"wells_level{level.Number}"))
            select new Well(Coord.From(well), level, well.Read<long>("timestamp"));
    }

    public sealed class Well
    {
        internal Well(Coord coord, WellLevel level, long madeAt) => (Coord, Level, MadeAt) = (coord, level, madeAt);

        public Coord Coord { get; }

        public WellLevel Level { get; }

        public long MadeAt { get; }

        // The product can pass 64 bits long before the balance is full.
        internal BigInteger OutputBy(long time) => (BigInteger)(time - MadeAt) * Level.PerSecond / 1000;
    }

    /// <summary>What the wells yielded between the previous write and a reply.</summary>
    [Preserve]
    public sealed class Production
    {
        public readonly long Since;
        /// <summary>Water that is included in the balance.</summary>
        public readonly long Earned;
        /// <summary>Water lost to the offline cap, or to a full balance.</summary>
        public readonly long Forfeited;
    }
}

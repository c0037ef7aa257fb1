#nullable enable

using System;
using System.Collections.Generic;

namespace Wellspring
{
    public enum Side
    {
        Left,
        Right,
    }

    /// <summary>A character on its way down a hill. It plays each tap exactly as the server will.</summary>
    public sealed class Descent
    {
        public Descent(Run run)
        {
            Run = run;
            Index = run.Start;
            Hp = run.Hero.MaxHp;
            EnemyLives = run.Enemy.Lives;
        }

        public Run Run { get; }

        /// <summary>The last row landed on.</summary>
        public int Row { get; private set; }

        /// <summary>The character's tile in that row.</summary>
        public int Index { get; private set; }

        /// <summary>Whether the ground will swallow the next tap.</summary>
        public bool IsLocked { get; private set; }

        public long Hp { get; private set; }

        public long EnemyLives { get; private set; }

        /// <summary>Coins picked up, and the prize once the run is won. The daily limit may pay fewer.</summary>
        public long Coins { get; private set; }

        /// <summary>Null while the run goes on.</summary>
        public RunOutcome? Outcome { get; private set; }

        /// <summary>The taps so far, as the server takes them.</summary>
        public string Taps { get; private set; } = "";

        /// <summary>
        /// Takes a tap and any slides after it, and returns the tiles landed on. There are none when the
        /// ground was locked, the tap led over the edge, or the run had ended.
        /// </summary>
        public IReadOnlyList<(int Row, int Index)> Tap(Side side)
        {
            var landings = new List<(int Row, int Index)>();
            if (Outcome != null)
            {
                return landings;
            }
            Taps += side == Side.Left ? "L" : "R";
            Side? step = IsLocked ? null : side;
            IsLocked = false;
            while (Outcome == null && step is Side direction)
            {
                var below = Index + (direction == Side.Right ? 1 : 0) - (Row % 2 == 0 ? 1 : 0);
                if (below < 0 || below >= Run.Rows[Row + 1].Count)
                {
                    Outcome = RunOutcome.Lost;
                    break;
                }
                (Row, Index) = (Row + 1, below);
                landings.Add((Row, Index));
                step = Land(Run.Rows[Row][Index]);
            }
            return landings;
        }

        /// <summary>Returns the slide that the tile starts, if any.</summary>
        private Side? Land(HillTile tile)
        {
            Take(tile.Item);
            IsLocked = tile.Ground == Ground.Locked;
            Outcome = OutcomeOn(tile);
            if (Outcome == RunOutcome.Won)
            {
                Earn(Run.WinCoins);
            }
            return tile.Ground switch
            {
                Ground.Left => Side.Left,
                Ground.Right => Side.Right,
                _ => null,
            };
        }

        private void Take(Pickup? item)
        {
            switch (item)
            {
                case Pickup.Coin:
                    Earn(Run.PickupCoins);
                    break;
                case Pickup.Sword:
                    EnemyLives = Math.Max(0, EnemyLives - Run.Hero.Damage);
                    break;
                case Pickup.Heart:
                    Hp = Math.Min(Run.Hero.MaxHp, Hp + Run.Hero.Heal);
                    break;
                case Pickup.Strike:
                    Hp = Math.Max(0, Hp - Run.Enemy.Damage);
                    break;
            }
        }

        private RunOutcome? OutcomeOn(HillTile tile) =>
            tile.Ground == Ground.Hole ? RunOutcome.Lost
            : EnemyLives == 0 ? RunOutcome.Won
            : Hp == 0 ? RunOutcome.Lost
            : Row == Run.Rows.Count - 1 ? RunOutcome.Escaped
            : null;

        private void Earn(long coins) => Coins = Math.Min(Game.MaxAmount, Coins + coins);
    }
}

#nullable enable

using System;
using Newtonsoft.Json.Linq;

namespace Wellspring
{
    /// <summary>A tile of the board, counted from 0.</summary>
    public readonly struct Coord : IEquatable<Coord>
    {
        public Coord(int x, int y) => (X, Y) = (x, y);

        public int X { get; }

        public int Y { get; }

        public static bool operator ==(Coord left, Coord right) => left.Equals(right);

        public static bool operator !=(Coord left, Coord right) => !left.Equals(right);

        public bool Equals(Coord other) => (X, Y) == (other.X, other.Y);

        public override bool Equals(object? obj) => obj is Coord other && Equals(other);

        public override int GetHashCode() => HashCode.Combine(X, Y);

        public override string ToString() => FormattableString.Invariant($"({X}, {Y})");

        internal static Coord From(JObject json) => new(json.Read<int>("x"), json.Read<int>("y"));

        internal JObject ToJson() => new() { ["x"] = X, ["y"] = Y };
    }
}

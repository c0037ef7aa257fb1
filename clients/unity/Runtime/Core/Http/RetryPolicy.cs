#nullable enable

using System;

namespace Wellspring
{
    /// <summary>How long a call goes on trying after a network failure, a 408, a 429 or a 5xx.</summary>
    public sealed class RetryPolicy
    {
        private readonly Random random = new();

        /// <summary>The most attempts at one request, the first included.</summary>
        public int Attempts { get; set; } = 8;

        /// <summary>The limit on the first wait, which doubles for each one after.</summary>
        public TimeSpan FirstDelay { get; set; } = TimeSpan.FromMilliseconds(500);

        /// <summary>Where the doubling stops. A <c>Retry-After</c> comes on top.</summary>
        public TimeSpan LongestDelay { get; set; } = TimeSpan.FromSeconds(15);

        /// <summary>Random, so that players who failed together do not come back together.</summary>
        internal TimeSpan DelayAfter(int attempt)
        {
            var limit = Math.Min(FirstDelay.TotalSeconds * Math.Pow(2, attempt - 1), LongestDelay.TotalSeconds);
            return TimeSpan.FromSeconds(limit * (1 + random.NextDouble()) / 2);
        }
    }
}

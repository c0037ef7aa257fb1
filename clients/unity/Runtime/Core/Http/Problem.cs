#nullable enable

using System;
using Newtonsoft.Json.Linq;

namespace Wellspring
{
    /// <summary>Why a request, or a command in a batch, was not carried out.</summary>
    internal sealed class Problem
    {
        private Refusal? refusal;
        private Exception? cause;

        public Problem(int status, string name, string detail, TimeSpan? retryAfter = null)
        {
            Status = status;
            Name = name;
            Detail = detail;
            RetryAfter = retryAfter;
        }

        public int Status { get; }

        public string Name { get; }

        public string Detail { get; }

        public TimeSpan? RetryAfter { get; }

        public string? Field { get; private set; }

        /// <summary>
        /// Whether to retry. An unusable save or a delayed purchase can last for days, and every later call
        /// would wait behind the one that met it.
        /// </summary>
        public bool IsTransient => IsOutage && Name is not ("save-unusable" or "purchase-delayed");

        public bool NeedsNewAccessToken => Status == 401 && Name.StartsWith("token-", StringComparison.Ordinal);

        /// <summary>
        /// A 200 is a problem only when it is not the API's: a Wi-Fi sign-in page, say. A token that has
        /// just been issued is refused while the signing secret rotates, which says nothing of the session.
        /// </summary>
        private bool IsOutage => Status is 200 or 408 or 429 or >= 500 || NeedsNewAccessToken || cause != null;

        public static Problem NoReply(Uri url, TransportException error) =>
            new(0, "no-reply", $"No reply from {url}: {error.Message}") { cause = error };

        public static Problem From(JObject json, TimeSpan? retryAfter = null) =>
            new(json.Read<int>("status"), json.Read<string>("name"), json.Read<string>("detail"), retryAfter)
            {
                Field = (string?)json["field"],
                refusal = (Refusal?)(int?)json["code"],
            };

        public WellspringException ToException() => this switch
        {
            _ when refusal is Refusal code => new RefusedException(this, code),
            { IsOutage: true } => new UnavailableException(this, cause),
            { Status: 401 } => new SignInRequiredException(this),
            _ => new WellspringException(this),
        };
    }
}

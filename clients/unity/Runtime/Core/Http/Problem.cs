#nullable enable

using System;
using Newtonsoft.Json.Linq;

namespace Wellspring
{
    /// <summary>Why a request, or a command in a batch, was not carried out.</summary>
    internal sealed class Problem
    {
        private Refusal? refusal;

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

        /// <summary>A 200 is a problem only when it is not the API's: a Wi-Fi sign-in page, say.</summary>
        public bool IsTransient => Status is 200 or 408 or 429 or >= 500;

        public bool NeedsNewAccessToken => Status == 401 && Name.StartsWith("token-", StringComparison.Ordinal);

        public static Problem From(JObject json, TimeSpan? retryAfter = null) =>
            new(json.Read<int>("status"), json.Read<string>("name"), json.Read<string>("detail"), retryAfter)
            {
                Field = (string?)json["field"],
                refusal = (Refusal?)(int?)json["code"],
            };

        public WellspringException ToException() => this switch
        {
            { refusal: Refusal code } => new RefusedException(this, code),
            { Status: 401 } => new SignInRequiredException(this),
            { IsTransient: true } => new UnavailableException(this),
            _ => new WellspringException(this),
        };
    }
}

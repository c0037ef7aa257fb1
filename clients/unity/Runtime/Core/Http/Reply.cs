#nullable enable

using System;
using System.Collections.Generic;
using System.Globalization;
using Newtonsoft.Json.Linq;

namespace Wellspring
{
    /// <summary>An HTTP reply, from the API or from whatever stands in front of it.</summary>
    internal sealed class Reply
    {
        public Reply(string route, HttpReply http)
        {
            Text = http.Body;
            IsReplay = http.Headers.ContainsKey("Idempotent-Replayed");

            var json = Json.Parse(http.Body);
            Body = json ?? new JObject();
            if (http.Status != 200)
            {
                Problem = Body.ContainsKey("status") && Body.ContainsKey("name") && Body.ContainsKey("detail")
                    ? Problem.From(Body, RetryAfter(http))
                    : Unexpected(http);
            }
            else if (json == null || Hallmarks.IsForeign(route, json))
            {
                Problem = Unexpected(http);
            }
        }

        public Reply(Problem silence) => (Text, Body, Problem) = ("", new JObject(), silence);

        public string Text { get; }

        /// <summary>Empty if the reply was not a JSON object.</summary>
        public JObject Body { get; }

        /// <summary>Whether an earlier attempt was the one that took effect.</summary>
        public bool IsReplay { get; }

        /// <summary>Null on success.</summary>
        public Problem? Problem { get; }

        public Reply EnsureSuccess() => Problem == null ? this : throw Problem.ToException();

        private static Problem Unexpected(HttpReply http) => new(
            http.Status,
            "unexpected-reply",
            FormattableString.Invariant($"The reply, with status {http.Status}, is not one of Wellspring's."),
            RetryAfter(http));

        private static TimeSpan? RetryAfter(HttpReply http)
        {
            var header = http.Headers.GetValueOrDefault("Retry-After");
            return int.TryParse(header, NumberStyles.None, CultureInfo.InvariantCulture, out var seconds)
                ? TimeSpan.FromSeconds(seconds)
                : null;
        }
    }
}

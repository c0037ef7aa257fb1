#nullable enable

using System;
using System.Collections.Generic;
using System.Globalization;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace Wellspring
{
    /// <summary>What every attempt at one call has in common.</summary>
    internal sealed class Request
    {
        private readonly Dictionary<string, string> headers = new() { ["Content-Type"] = "application/json" };

        /// <summary>A request that does no harm when it is carried out twice.</summary>
        public Request(string route, JObject? body = null)
        {
            Route = route;
            Body = body?.ToString(Formatting.None) ?? "{}";
        }

        public string Route { get; }

        public string Body { get; }

        /// <summary>A request that takes effect once, however often it arrives.</summary>
        public static Request Once(string route, JObject? body = null, long? baseVersion = null)
        {
            var request = new Request(route, body);
            request.headers["Idempotency-Key"] = Guid.NewGuid().ToString("N");
            if (baseVersion is long version)
            {
                request.headers["Base-Version"] = version.ToString(CultureInfo.InvariantCulture);
            }
            return request;
        }

        public Dictionary<string, string> Headers(string? accessToken) => accessToken == null
            ? new(headers)
            : new(headers) { ["Authorization"] = $"Bearer {accessToken}" };
    }
}

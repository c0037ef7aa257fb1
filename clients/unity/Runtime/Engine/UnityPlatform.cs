#nullable enable

using System;

namespace Wellspring
{
    public static class UnityPlatform
    {
        /// <summary>Makes a client that runs on UnityWebRequest, PlayerPrefs and the engine's clock.</summary>
        public static WellspringClient CreateClient(string url, RetryPolicy? retries = null)
        {
            var server = new Uri(url);
            // A session for each server, so that a local one and a deployed one never see each other's.
            var store = new PlayerPrefsSessionStore($"wellspring.session.{server.Authority}");
            return new WellspringClient(server, new UnityWebRequestTransport(), store, new UnityClock(), retries);
        }
    }
}

#nullable enable

using System;

namespace Wellspring
{
    /// <summary>
    /// One player's connection to a Wellspring server. Make one, keep it, and use it from the main
    /// thread. Calls take effect in the order in which they were made.
    /// </summary>
    public sealed class WellspringClient
    {
        /// <summary>Makes a client for the API at <paramref name="url"/>, the part before <c>/v1</c>.</summary>
        public WellspringClient(
            Uri url, ITransport transport, ISessionStore store, IClock clock, RetryPolicy? retries = null)
        {
            var connection = new Connection(url, transport, clock, retries ?? new RetryPolicy());
            var session = new Session(connection, store);
            var queue = new RequestQueue();
            Account = new AccountClient(session, queue);
            Wells = new WellsClient(session, queue, clock);
            Progression = new ProgressionClient(session, queue, clock);
            Scripts = new SampleScripts(Wells);
        }

        public AccountClient Account { get; }

        public WellsClient Wells { get; }

        public ProgressionClient Progression { get; }

        /// <summary>The calls of <see cref="Wells"/>, made the way Unity's sample makes them.</summary>
        public SampleScripts Scripts { get; }
    }
}

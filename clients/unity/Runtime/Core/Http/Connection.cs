#nullable enable

using System;
using System.Threading.Tasks;

namespace Wellspring
{
    /// <summary>Whether to try again after that many attempts have failed, the last with that problem.</summary>
    internal delegate bool Persistence(Problem problem, int attempts);

    /// <summary>Makes requests, and repeats them until they get an answer that another would not change.</summary>
    internal sealed class Connection
    {
        private readonly Uri root;
        private readonly ITransport transport;
        private readonly IClock clock;
        private readonly RetryPolicy retries;

        public Connection(Uri url, ITransport transport, IClock clock, RetryPolicy retries)
        {
            if (!url.IsAbsoluteUri || url.Scheme is not ("http" or "https"))
            {
                throw new ArgumentException($"The URL must start with https:// or http://: {url}", nameof(url));
            }
            root = new Uri($"{url.GetLeftPart(UriPartial.Path).TrimEnd('/')}/v1/");
            this.transport = transport;
            this.clock = clock;
            this.retries = retries;
        }

        public string? ClientVersion { get; set; }

        /// <summary>Makes one attempt. If nothing answers, the reply's problem says so.</summary>
        public async Task<Reply> PostAsync(Request request, string? accessToken = null)
        {
            var url = new Uri(root, request.Route);
            var headers = request.Headers(accessToken);
            if (!string.IsNullOrWhiteSpace(ClientVersion))
            {
                headers["Client-Version"] = ClientVersion;
            }
            try
            {
                return new Reply(request.Route, await transport.PostAsync(url, headers, request.Body));
            }
            catch (TransportException error)
            {
                return new Reply(Problem.NoReply(url, error));
            }
        }

        /// <summary>With no <paramref name="persistence"/>, the retry policy limits the attempts.</summary>
        /// <exception cref="UnavailableException">The attempts ran out.</exception>
        public async Task<Reply> RetryAsync(Func<Task<Reply>> attempt, Persistence? persistence)
        {
            for (var attempts = 1; ; attempts++)
            {
                var reply = await attempt();
                if (reply.Problem is not { IsTransient: true } problem)
                {
                    return reply;
                }
                if (!(persistence?.Invoke(problem, attempts) ?? attempts < retries.Attempts))
                {
                    throw problem.ToException();
                }
                await clock.DelayAsync(problem.RetryAfter.GetValueOrDefault() + retries.DelayAfter(attempts));
            }
        }
    }
}

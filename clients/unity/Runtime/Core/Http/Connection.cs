#nullable enable

using System;
using System.Threading.Tasks;

namespace Wellspring
{
    /// <summary>Sends a request until it gets an answer that another attempt would not change.</summary>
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

        /// <exception cref="UnavailableException">The attempts ran out.</exception>
        public async Task<Reply> SendAsync(Request request, string? accessToken = null)
        {
            var url = new Uri(root, request.Route);
            for (var attempt = 1; ; attempt++)
            {
                UnavailableException failure;
                try
                {
                    var reply = new Reply(await transport.PostAsync(url, request.Headers(accessToken), request.Body));
                    if (reply.Problem is not { IsTransient: true })
                    {
                        return reply;
                    }
                    failure = new UnavailableException(reply.Problem);
                }
                catch (TransportException error)
                {
                    var problem = new Problem(0, "no-reply", $"No reply from {url}: {error.Message}");
                    failure = new UnavailableException(problem, error);
                }

                if (attempt >= retries.Attempts)
                {
                    throw failure;
                }
                await clock.DelayAsync(failure.RetryAfter.GetValueOrDefault() + retries.DelayAfter(attempt));
            }
        }
    }
}

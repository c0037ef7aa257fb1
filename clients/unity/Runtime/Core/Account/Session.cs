#nullable enable

using System;
using System.Threading.Tasks;
using Newtonsoft.Json.Linq;

namespace Wellspring
{
    /// <summary>Holds the player's tokens, and renews the access token when the server turns it down.</summary>
    internal sealed class Session
    {
        private readonly Connection connection;
        private readonly ISessionStore store;
        private string? sessionToken;
        private string? accessToken;

        public Session(Connection connection, ISessionStore store)
        {
            this.connection = connection;
            this.store = store;
        }

        /// <summary>What was known about the previous player no longer holds.</summary>
        public event Action? PlayerChanged;

        public string? PlayerId { get; private set; }

        // Read late, because Unity forbids PlayerPrefs in a field initializer, where a client may be made.
        public string? Token => sessionToken ??= store.SessionToken;

        public async Task<Reply> SendAsync(Request request)
        {
            if (accessToken != null)
            {
                var reply = await connection.SendAsync(request, accessToken);
                if (reply.Problem is not { NeedsNewAccessToken: true })
                {
                    return reply;
                }
            }
            await ResumeAsync();
            return await connection.SendAsync(request, accessToken);
        }

        public Task<string> ResumeAsync() => Token == null
            ? throw new SignInRequiredException(new Problem(0, "not-signed-in", "Sign in before this call."))
            : OpenAsync(new JObject { ["sessionToken"] = Token });

        /// <summary>Returns the player's id. A failure leaves the session as it was.</summary>
        public async Task<string> OpenAsync(JObject credential)
        {
            var reply = (await connection.SendAsync(new Request("sign-in", credential))).EnsureSuccess().Body;
            var playerId = reply.Read<string>("playerId");
            Become(playerId, reply.Read<string>("sessionToken"), reply.Read<string>("accessToken"));
            return playerId;
        }

        public void Forget() => Become(null, null, null);

        private void Become(string? playerId, string? newSessionToken, string? newAccessToken)
        {
            if (newSessionToken != Token)
            {
                store.SessionToken = newSessionToken;
            }
            (sessionToken, accessToken) = (newSessionToken, newAccessToken);
            if (playerId != PlayerId)
            {
                PlayerId = playerId;
                PlayerChanged?.Invoke();
            }
        }
    }
}

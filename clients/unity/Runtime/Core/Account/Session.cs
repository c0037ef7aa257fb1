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

        /// <summary>What was known about the previous player no longer holds. It gives their id, if any.</summary>
        public event Action<string?>? PlayerChanged;

        public string? PlayerId { get; private set; }

        public Guid? AppAccountToken { get; private set; }

        /// <summary>As of the latest reply. The wells' routes and <c>/v1/play</c> write to one game.</summary>
        public long? GameVersion { get; set; }

        // Read late, because Unity forbids PlayerPrefs in a field initializer, where a client may be made.
        public string? Token => sessionToken ??= store.SessionToken;

        /// <summary>What proves this session to the server.</summary>
        public JObject Credential => Token == null
            ? throw new SignInRequiredException(new Problem(0, "not-signed-in", "Sign in before this call."))
            : new JObject { ["sessionToken"] = Token };

        public Task<Reply> SendAsync(Request request, Persistence? persistence = null) =>
            connection.RetryAsync(() => AttemptAsync(request), persistence);

        /// <summary>Resumes this device's session or, only if it has none, makes a new guest.</summary>
        public Task<string> ResumeOrJoinAsync(Persistence? persistence = null) =>
            PlayerIdAfterAsync(connection.RetryAsync(AttemptResumeOrJoinAsync, persistence));

        /// <summary>Returns the player's id. A failure leaves the session as it was.</summary>
        public Task<string> OpenAsync(JObject credential) =>
            PlayerIdAfterAsync(connection.RetryAsync(() => AttemptSignInAsync(credential), null));

        /// <summary>Has the game read if its version is not known, so that a Reset cannot apply twice.</summary>
        public async Task<long?> BaseVersionForResetAsync(Func<Task> read)
        {
            try
            {
                if (GameVersion == null)
                {
                    await read();
                }
            }
            catch (WellspringException error) when (error.Name == "save-unusable")
            {
                // Such a save has no version to give, and Reset is the way out of it.
            }
            return GameVersion;
        }

        /// <summary>Takes up the tokens in a sign-in's reply.</summary>
        public void Adopt(JObject grant)
        {
            AppAccountToken = (Guid?)grant["appAccountToken"];
            var playerId = grant.Read<string>("playerId");
            Become(playerId, grant.Read<string>("sessionToken"), grant.Read<string>("accessToken"));
        }

        public void Forget()
        {
            AppAccountToken = null;
            Become(null, null, null);
        }

        private static async Task<string> PlayerIdAfterAsync(Task<Reply> signIn) =>
            (await signIn).EnsureSuccess().Body.Read<string>("playerId");

        private async Task<Reply> AttemptAsync(Request request)
        {
            if (accessToken != null)
            {
                var reply = await PostAsync(request);
                if (reply.Problem is not { NeedsNewAccessToken: true })
                {
                    return reply;
                }
            }
            var renewal = await AttemptSignInAsync(Credential);
            return renewal.Problem == null ? await PostAsync(request) : renewal;
        }

        private async Task<Reply> PostAsync(Request request)
        {
            var reply = await connection.PostAsync(request, accessToken);
            if (reply.Problem is { NeedsNewAccessToken: true })
            {
                accessToken = null;
            }
            return reply;
        }

        private async Task<Reply> AttemptResumeOrJoinAsync()
        {
            var guest = Token == null ? await connection.PostAsync(new Request("sign-in")) : null;
            // Another client on this device may have made a guest meanwhile, who may have played and paid.
            return guest == null || Token != null ? await AttemptSignInAsync(Credential) : AdoptIfGranted(guest);
        }

        private async Task<Reply> AttemptSignInAsync(JObject credential) =>
            AdoptIfGranted(await connection.PostAsync(new Request("sign-in", credential)));

        private Reply AdoptIfGranted(Reply reply)
        {
            if (reply.Problem == null)
            {
                Adopt(reply.Body);
            }
            return reply;
        }

        private void Become(string? playerId, string? newSessionToken, string? newAccessToken)
        {
            if (newSessionToken != Token)
            {
                store.SessionToken = newSessionToken;
            }
            (sessionToken, accessToken) = (newSessionToken, newAccessToken);
            if (playerId != PlayerId)
            {
                var previous = PlayerId;
                (PlayerId, GameVersion) = (playerId, null);
                PlayerChanged?.Invoke(previous);
            }
        }
    }
}

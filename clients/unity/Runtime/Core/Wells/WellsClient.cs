#nullable enable

using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Newtonsoft.Json.Linq;

namespace Wellspring
{
    /// <summary>
    /// The idle game. Commands that queue up behind a request go as one batch, and each still succeeds
    /// or fails as it would have alone.
    /// </summary>
    public sealed class WellsClient
    {
        private readonly Session session;
        private readonly RequestQueue queue;
        private readonly IClock clock;

        private GameRules? rules;
        private long version;

        // The latest run of consecutive commands, and the queued job that sends it.
        private List<Command> waiting = new();
        private Func<Task>? sendWaiting;

        internal WellsClient(Session session, RequestQueue queue, IClock clock)
        {
            this.session = session;
            this.queue = queue;
            this.clock = clock;
            session.PlayerChanged += () => (Current, rules) = (null, null);
        }

        /// <summary>The game as of the latest reply, a refusal's included. Null when there is none.</summary>
        public Game? Current { get; private set; }

        /// <summary>Gets the game, starting one if there is none.</summary>
        public Task<Game> GetUpdatedStateAsync() => queue.RunAsync(RefreshAsync);

        public Task<Game> PlaceWellAsync(Coord coord) => Submit(Command.Place(coord));

        public Task<Game> MoveWellAsync(Coord drag, Coord drop) => Submit(Command.Move(drag, drop));

        /// <summary>The new well stands on <paramref name="drop"/>.</summary>
        public Task<Game> MergeWellsAsync(Coord drag, Coord drop) => Submit(Command.Merge(drag, drop));

        /// <summary>Ends the game. There is none until <see cref="GetUpdatedStateAsync"/>.</summary>
        public Task ResetAsync() => queue.RunAsync(async () =>
        {
            var reply = await session.SendAsync(Request.Once("reset", null, await BaseVersionAsync()));
            await CatchUpAsync(reply.Body, wrote: false);
            reply.EnsureSuccess();
            // A reset is a write, though its reply has no version.
            (Current, version) = (null, version + 1);
        });

        private Task<Game> Submit(Command command)
        {
            // Joining commands that have another call queued behind them would overtake that call.
            if (waiting.Count > 0 && ReferenceEquals(queue.Last, sendWaiting))
            {
                waiting.Add(command);
            }
            else
            {
                var commands = waiting = new List<Command> { command };
                sendWaiting = () => SendAllAsync(commands);
                _ = queue.RunAsync(sendWaiting);
            }
            return command.Outcome.Task;
        }

        private async Task SendAllAsync(List<Command> commands)
        {
            while (commands.Count > 0)
            {
                var batch = commands.Take(Command.MostInBatch).ToList();
                try
                {
                    await SendAsync(batch);
                }
                catch (Exception error)
                {
                    batch.ForEach(command => command.Outcome.TrySetException(error));
                }
                commands.RemoveAll(command => command.Outcome.Task.IsCompleted);
            }
        }

        /// <summary>Settles each command up to the first refusal. Those after it were not judged.</summary>
        private async Task SendAsync(List<Command> batch)
        {
            var reply = await session.SendAsync(Command.RequestFor(batch, await BaseVersionAsync()));
            var applied = reply.Problem == null ? (int?)reply.Body["applied"] ?? 1 : 0;
            await CatchUpAsync(reply.Body, wrote: applied > 0 && !reply.IsReplay);
            reply.EnsureSuccess();

            // A replay has no state if another device has reset the game since.
            var game = Current ?? await RefreshAsync();
            foreach (var command in batch.Take(applied))
            {
                command.Outcome.SetResult(game);
            }
            if (reply.Body["refusal"] is JObject refusal)
            {
                batch[applied].Outcome.SetException(Problem.From(refusal).ToException());
            }
        }

        private async Task<long> BaseVersionAsync()
        {
            if (rules == null)
            {
                await RefreshAsync();
            }
            return version;
        }

        private async Task<Game> RefreshAsync()
        {
            var reply = (await session.SendAsync(new Request("get-updated-state"))).EnsureSuccess().Body;
            rules = reply.Read<GameRules>("rules");
            rules.Revision = reply.Read<long>("rulesRevision");
            version = reply.Read<long>("version");
            return Current = new Game(reply, rules, wrote: true, clock);
        }

        /// <summary>Takes in the game that a reply describes, if it describes one.</summary>
        private async Task CatchUpAsync(JObject reply, bool wrote)
        {
            if (rules == null || !reply.ContainsKey("version"))
            {
                return;
            }
            version = reply.Read<long>("version");
            if (reply["state"] is not JObject)
            {
                Current = null;
            }
            else if (reply.Read<long>("rulesRevision") == rules.Revision || !await TryRefreshAsync())
            {
                Current = new Game(reply, rules, wrote, clock);
            }
        }

        /// <summary>A command that took effect must not fail for want of new rules. The next asks again.</summary>
        private async Task<bool> TryRefreshAsync()
        {
            try
            {
                await RefreshAsync();
                return true;
            }
            catch (WellspringException)
            {
                return false;
            }
        }
    }
}

using System.Collections.Concurrent;

namespace Wellspring.Tests;

/// <summary>One thread that every continuation comes back to, as in Unity.</summary>
internal sealed class MainThread : SynchronizationContext
{
    private static readonly TimeSpan Patience = TimeSpan.FromMinutes(2);

    private readonly BlockingCollection<Action> work = [];

    public static void Run(Func<Task> test)
    {
        var context = new MainThread();
        SetSynchronizationContext(context);
        var running = test();
        while (!running.IsCompleted)
        {
            True(context.work.TryTake(out var next, Patience), "the test is waiting for nothing");
            next!();
        }
        running.GetAwaiter().GetResult();
    }

    public static void Require() => True(Current is MainThread, "the client has left the main thread");

    public override void Post(SendOrPostCallback d, object? state) => work.Add(() => d(state));
}

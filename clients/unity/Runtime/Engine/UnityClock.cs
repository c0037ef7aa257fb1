#nullable enable

using System;
using System.Threading.Tasks;
using UnityEngine;

namespace Wellspring
{
    /// <summary>Real time, which neither <c>Time.timeScale</c> nor the device's date affects.</summary>
    public sealed class UnityClock : IClock
    {
        public TimeSpan Elapsed => TimeSpan.FromSeconds(Time.realtimeSinceStartupAsDouble);

        public async Task DelayAsync(TimeSpan duration)
        {
            // .NET's timers never fire on WebGL. A yield comes back in a later frame on every platform.
            var end = Elapsed + duration;
            while (Elapsed < end)
            {
                await Task.Yield();
            }
        }
    }
}

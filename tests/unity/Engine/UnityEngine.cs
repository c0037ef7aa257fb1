// Stand-ins for the parts of Unity that the package, its sample and the docs use. The signatures are
// from Unity's scripting reference. The bodies are only enough for a test to play through them.

#pragma warning disable CA1708, CA1710, CA1711, CA1822 // The names and the shapes are Unity's.

using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    /// <summary>No part of Unity: the state behind the stand-ins. Each test's thread has its own.</summary>
    public sealed class StandIn
    {
        [field: ThreadStatic]
        public static StandIn Current { get; set; }

        public double Seconds { get; set; }
        public Dictionary<string, string> UnsavedPrefs { get; } = new();
        public Dictionary<string, string> SavedPrefs { get; set; } = new();
        public List<Component> Components { get; } = new();
        public List<Func<bool>> QuitGuards { get; } = new();
        public bool HasQuit { get; set; }
        public int RequestsInFlight { get; set; }

        /// <summary>The text of each label, and of each button that is enabled.</summary>
        public List<string> Drawn { get; } = new();
        public string Pressed { get; set; }
        public bool IsGuiEnabled { get; set; } = true;
    }

    public static class Time
    {
        public static double realtimeSinceStartupAsDouble => StandIn.Current.Seconds;
    }

    public static class PlayerPrefs
    {
        public static bool HasKey(string key) => StandIn.Current.UnsavedPrefs.ContainsKey(key);
        public static string GetString(string key) => StandIn.Current.UnsavedPrefs.GetValueOrDefault(key, "");
        public static void SetString(string key, string value) => StandIn.Current.UnsavedPrefs[key] = value;
        public static void DeleteKey(string key) => StandIn.Current.UnsavedPrefs.Remove(key);
        public static void Save() => StandIn.Current.SavedPrefs = new(StandIn.Current.UnsavedPrefs);
    }

    public enum RuntimePlatform { IPhonePlayer, Android }

    public static class Application
    {
        public static event Func<bool> wantsToQuit
        {
            add => StandIn.Current.QuitGuards.Add(value);
            remove => StandIn.Current.QuitGuards.Remove(value);
        }

        public static string version => "1.0";
        public static RuntimePlatform platform => RuntimePlatform.Android;
        public static bool runInBackground { get; set; }
        public static void Quit() => StandIn.Current.HasQuit = StandIn.Current.QuitGuards.All(mayQuit => mayQuit());
    }

    public static class Debug
    {
        public static void Log(object message) => StandIn.Current.Drawn.Add(message.ToString());
    }

    public class Component
    {
        public T GetComponent<T>() => StandIn.Current.Components.OfType<T>().FirstOrDefault();
    }

    public class MonoBehaviour : Component { }

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class RequireComponent : Attribute
    {
        public RequireComponent(Type requiredComponent) { }
    }

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class DisallowMultipleComponent : Attribute { }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string tooltip) { }
    }

    public struct Vector2 { }

    public sealed class GUIStyle
    {
        public bool richText { get; set; }
    }

    public sealed class GUISkin
    {
        public GUIStyle label { get; } = new();
        public GUIStyle button { get; } = new();
    }

    public static class GUI
    {
        public static GUISkin skin { get; } = new();

        public static bool enabled
        {
            get => StandIn.Current.IsGuiEnabled;
            set => StandIn.Current.IsGuiEnabled = value;
        }
    }

    public sealed class GUILayoutOption { }

    public static class GUILayout
    {
        public static GUILayoutOption Width(float width) => new();
        public static Vector2 BeginScrollView(Vector2 position, params GUILayoutOption[] options) => position;
        public static void EndScrollView() { }
        public static void Label(string text, params GUILayoutOption[] options) => StandIn.Current.Drawn.Add(text);

        public static bool Button(string text, params GUILayoutOption[] options)
        {
            if (GUI.enabled)
            {
                Label(text);
            }
            return GUI.enabled && text == StandIn.Current.Pressed;
        }
    }

    public class AsyncOperation
    {
        public event Action<AsyncOperation> completed;

        internal void Complete() => completed?.Invoke(this);
    }
}

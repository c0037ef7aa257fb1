// The signatures that the adapters use, from Unity's scripting reference, so that they can be
// type-checked without the editor. Nothing here runs.

#pragma warning disable CS0626, CS0824 // The members are extern so that they need no bodies.
#pragma warning disable CA1708 // The names are Unity's.

using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public static class Time
    {
        public static extern double realtimeSinceStartupAsDouble { get; }
    }

    public static class PlayerPrefs
    {
        public static extern bool HasKey(string key);
        public static extern string GetString(string key);
        public static extern void SetString(string key, string value);
        public static extern void DeleteKey(string key);
        public static extern void Save();
    }

    public class AsyncOperation
    {
        public extern event Action<AsyncOperation> completed;
    }
}

namespace UnityEngine.Networking
{
    public sealed class UnityWebRequest : IDisposable
    {
        public const string kHttpVerbPOST = "POST";

        public extern UnityWebRequest(Uri uri, string method);

        public enum Result { InProgress, Success, ConnectionError, ProtocolError, DataProcessingError }

        public extern UploadHandler uploadHandler { get; set; }
        public extern DownloadHandler downloadHandler { get; set; }
        public extern int timeout { get; set; }
        public extern Result result { get; }
        public extern string error { get; }
        public extern long responseCode { get; }

        public extern void SetRequestHeader(string name, string value);
        public extern UnityWebRequestAsyncOperation SendWebRequest();
        public extern Dictionary<string, string> GetResponseHeaders();
        public extern void Dispose();
    }

    public class UnityWebRequestAsyncOperation : AsyncOperation { }

    public class UploadHandler { }

    public sealed class UploadHandlerRaw : UploadHandler
    {
        public extern UploadHandlerRaw(byte[] data);
    }

    public class DownloadHandler
    {
        public extern string text { get; }
    }

    public sealed class DownloadHandlerBuffer : DownloadHandler { }
}

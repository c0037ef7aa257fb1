#nullable enable

using System;
using System.Collections.Generic;
using System.Text;
using System.Threading.Tasks;
using UnityEngine.Networking;

namespace Wellspring
{
    public sealed class UnityWebRequestTransport : ITransport
    {
        public int TimeoutSeconds { get; set; } = 15;

        public async Task<HttpReply> PostAsync(Uri url, IReadOnlyDictionary<string, string> headers, string body)
        {
            // UnityWebRequest.Post would URL-encode the body.
            using var request = new UnityWebRequest(url, UnityWebRequest.kHttpVerbPOST)
            {
                uploadHandler = new UploadHandlerRaw(Encoding.UTF8.GetBytes(body)),
                downloadHandler = new DownloadHandlerBuffer(),
                timeout = TimeoutSeconds,
            };
            foreach (var (name, value) in headers)
            {
                request.SetRequestHeader(name, value);
            }

            var completed = new TaskCompletionSource<bool>();
            request.SendWebRequest().completed += _ => completed.SetResult(true);
            await completed.Task;

            if (request.result is not (UnityWebRequest.Result.Success or UnityWebRequest.Result.ProtocolError))
            {
                throw new TransportException(request.error);
            }
            var replyHeaders = request.GetResponseHeaders() ?? new Dictionary<string, string>();
            return new HttpReply((int)request.responseCode, replyHeaders, request.downloadHandler.text);
        }
    }
}

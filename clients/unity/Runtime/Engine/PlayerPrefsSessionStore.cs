#nullable enable

using UnityEngine;

namespace Wellspring
{
    public sealed class PlayerPrefsSessionStore : ISessionStore
    {
        private readonly string key;

        public PlayerPrefsSessionStore(string key) => this.key = key;

        public string? SessionToken
        {
            get => PlayerPrefs.HasKey(key) ? PlayerPrefs.GetString(key) : null;
            set
            {
                if (value == null)
                {
                    PlayerPrefs.DeleteKey(key);
                }
                else
                {
                    PlayerPrefs.SetString(key, value);
                }
                // Unity otherwise saves on a clean quit, which a closed tab or a killed app never makes.
                PlayerPrefs.Save();
            }
        }
    }
}

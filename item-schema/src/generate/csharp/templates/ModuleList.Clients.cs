using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.Json;
using System.Text.Json.Nodes;

namespace __Namespace__;

public sealed partial class ModuleList
{
    /// <summary>Gives a <c>hook</c> step of a module's migrations, or the hook's <c>down</c>, its function.</summary>
    /// <param name="name">The step's <c>name</c> or <c>down</c>.</param>
    /// <param name="function">Edits the entry's data in place. If it throws, the entry stays as it is.</param>
    /// <exception cref="ArgumentException">The module has no such hook, or it has a function already.</exception>
    public static void RegisterHook<T>(string name, Action<JsonObject> function)
        where T : StateModule => Serialization.Hooks.Register(Serialization.ModuleType.Of(typeof(T)), name, function);

    /// <summary>
    /// What one build of a client can read of the list, at its versions and under its names. Send it, and do not store it.
    /// </summary>
    /// <exception cref="JsonException">As for <see cref="ToJson()"/>.</exception>
    public string ToJson(Client client)
    {
        ArgumentNullException.ThrowIfNull(client);
        return Serialization.View.Serve(Settled(), client.Views);
    }

    /// <summary>Takes up what a client has changed, and keeps the rest of this list, which is the one that is stored now.</summary>
    /// <param name="body">The list that the client has saved, as UTF-8, or UTF-16 with its byte-order mark.</param>
    /// <param name="client">Its build.</param>
    /// <param name="sent">
    /// The text that <see cref="ToJson(Client)"/> gave when the client was served, or <c>[]</c> for an item that it has made.
    /// Keep it, or have the client send it back. To serve this list again in its place would take each change since then
    /// for an edit that undoes it.
    /// </param>
    /// <exception cref="JsonException">One of the two is not JSON, not a list, or past a limit.</exception>
    public Merged Merge(ReadOnlyMemory<byte> body, Client client, string sent)
    {
        ArgumentNullException.ThrowIfNull(client);
        return Serialization.Merger.Run(Settled(), client.Views, Serialization.Decoding.ToUtf8(sent), Serialization.Decoding.ToUtf8(body));
    }

    /// <inheritdoc cref="Merge(ReadOnlyMemory{byte}, Client, string)"/>
    public Merged Merge(string body, Client client, string sent) => Merge(Serialization.Decoding.ToUtf8(body), client, sent);

    /// <summary>The list as it would be read back, so that each module is valid and has its unknown keys.</summary>
    private ModuleList Settled() => Entries.Any(entry => entry.IsEdited) ? Parse(ToJson(_ => { }), ReadMode.Open | ReadMode.Lenient) : this;

    /// <summary>A build of a client, as <c>items client add</c> has recorded it.</summary>
    public sealed class Client
    {
        private Client(string name, Serialization.View[] views) => (Name, Views) = (name, views);

        /// <summary>Every build that the contract supports.</summary>
        public static IReadOnlyList<Client> All { get; } = Create(Serialization.Contract.Views());

        /// <summary>What the build is called.</summary>
        public string Name { get; }

        internal Serialization.View[] Views { get; }

        /// <summary>The build of that name in any ASCII case, or <see langword="null"/> if it is not supported.</summary>
        public static Client? Find(string? name) => All.FirstOrDefault(client => Serialization.Spelling.Same(name, client.Name));

        private static Client[] Create(Serialization.View[] views) =>
            [.. Serialization.Contract.Clients().Select(own => new Client(own.Name, Array.ConvertAll(own.Views, index => views[index])))];
    }

    /// <summary>A stored list with a client's edits.</summary>
    /// <param name="List">The list to store.</param>
    /// <param name="IsChanged">Whether any edit was taken up.</param>
    /// <param name="Findings">Each entry that the client will not be sent as it saved it.</param>
    public sealed record Merged(ModuleList List, bool IsChanged, IReadOnlyList<MergeFinding> Findings);

    /// <summary>An entry that stays as it was stored, or that was taken up and could not hold all of an edit.</summary>
    /// <param name="Entry">Its index in the client's list, unless the client has dropped it.</param>
    /// <param name="Module">Its name there, if it has one.</param>
    /// <param name="Rule">A stable name for the cause. Only with <c>inexact</c> were the edits taken up.</param>
    /// <param name="Path">The place in the entry's data. It is empty for the entry as a whole.</param>
    /// <param name="Message">For people.</param>
    public sealed record MergeFinding(int? Entry, string? Module, string Rule, string Path, string Message);
}

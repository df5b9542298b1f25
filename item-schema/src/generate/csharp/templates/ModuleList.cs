using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.Json;
using System.Text.Json.Serialization;

namespace __Namespace__;

/// <summary>What a reader accepts beyond the contract. Combine <see cref="Open"/> and <see cref="Lenient"/> with <c>|</c>.</summary>
[global::System.Flags]
public enum ReadMode
{
    /// <summary>Nothing, as for <c>items validate</c>. Use it for trades.</summary>
    Strict = 0,

    /// <summary>Unknown names, versions and keys, which are kept, as for <c>items validate --open</c>. Use it for saves.</summary>
    Open = 1,

    /// <summary>Every spelling that the game loads, as for <c>items validate --lenient</c>. Use it for what Unreal writes.</summary>
    Lenient = 2,
}

/// <summary>The state modules of one item. A list never changes, so threads can share it.</summary>
[JsonConverter(typeof(Serialization.ModuleListConverter))]
public sealed partial class ModuleList
{
    /// <summary>The size of the largest list, as UTF-8.</summary>
    public const int MaxBytes = __MaxBytes__;

    internal const int MaxEntries = __MaxEntries__;
    internal const int MaxDepth = __MaxDepth__;

    internal ModuleList(IReadOnlyList<ModuleEntry> entries) => Entries = entries;

    /// <summary>The list of an item that has no modules.</summary>
    public static ModuleList Empty { get; } = new([]);

    /// <summary>Every entry in order, read or not. One that was split is followed by its parts.</summary>
    public IReadOnlyList<ModuleEntry> Entries { get; }

    /// <summary>Whether every entry is valid and no rule is broken, according to <see cref="Validate()"/>.</summary>
    public bool IsValid => Validate().IsValid;

    /// <summary>Validates each entry, and brings those that it can read to the newest version.</summary>
    /// <param name="json">UTF-8, or UTF-16 with its byte-order mark.</param>
    /// <param name="mode">What is valid beyond the contract.</param>
    /// <exception cref="JsonException">
    /// The input is not JSON, not a list, or past a limit. A bad entry throws nothing.
    /// </exception>
    public static ModuleList Parse(ReadOnlyMemory<byte> json, ReadMode mode) =>
        new(Serialization.Lineages.Settle(Serialization.ListReader.Read(Serialization.Decoding.ToUtf8(json), mode), mode));

    /// <summary>Validates each entry, and brings those that it can read to the newest version.</summary>
    /// <param name="json">The text of the list.</param>
    /// <param name="mode">What is valid beyond the contract.</param>
    /// <exception cref="JsonException">
    /// The input is not JSON, not a list, or past a limit. A bad entry throws nothing.
    /// </exception>
    public static ModuleList Parse(string json, ReadMode mode) => Parse(Serialization.Decoding.ToUtf8(json), mode);

    /// <summary>The module of that type, or <see langword="null"/> if the item has none.</summary>
    /// <exception cref="InvalidOperationException">
    /// The item has one that was not read, perhaps under an old name or unsplit. It must not be mistaken for absent.
    /// </exception>
    public T? Get<T>()
        where T : StateModule => (T?)Find(Serialization.ModuleType.Of(typeof(T)).Name)?.Module;

    /// <summary>A list with this module added. It replaces any module of its type, and keeps that one's unknown
    /// keys.</summary>
    /// <exception cref="InvalidOperationException">The item has one that was not read, which would be lost.</exception>
    public ModuleList With(StateModule module)
    {
        ArgumentNullException.ThrowIfNull(module);
        var name = Serialization.ModuleType.Of(module.GetType()).Name;
        var old = Find(name);
        var added = new ModuleEntry(name, module, old?.UnknownKeys) { IsEdited = true, Replaced = old is { IsEdited: true } ? old.Replaced : old?.Module };
        return old is null ? new([.. Entries, added]) : new([.. Entries.Select(entry => entry == old ? added : entry)]);
    }

    /// <summary>
    /// A list without the module of that type. Its duplicates go too, or one would be read next time. If the module
    /// itself was not read, it stays.
    /// </summary>
    public ModuleList Without<T>()
        where T : StateModule
    {
        var name = Serialization.ModuleType.Of(typeof(T)).Name;
        return Giving(name) is { IsRead: true } ? new([.. Entries.Where(entry => !IsNamed(entry, name))]) : this;
    }

    /// <summary>A list without the unread entries of that module, under any name that it has had. They are lost for
    /// good.</summary>
    /// <param name="name">In any ASCII case. <see langword="null"/> means the entries that have none.</param>
    public ModuleList DiscardUnread(string? name) =>
        new([.. Entries.Where(entry => entry.IsRead || (name is null ? entry.Name is not null : !IsNamed(entry, Serialization.Lineages.NewestName(name))))]);

    /// <summary>
    /// The whole list. A module is at its newest version or, where it loses nothing, at the one that the contract
    /// writes. One that cannot go down is reported as a warning through <see cref="global::System.Diagnostics.Trace"/>.
    /// Other entries are as they came.
    /// </summary>
    /// <exception cref="JsonException">
    /// A module holds a value that the contract does not allow, or the list is past a limit.
    /// </exception>
    public string ToJson() => ToJson(stay => global::System.Diagnostics.Trace.TraceWarning($"{stay.Name}: {stay.Reason}"));

    /// <summary>As <see cref="ToJson()"/>, with a report of your own.</summary>
    /// <param name="onStay">Called for each module that cannot go down to the version that is written.</param>
    public string ToJson(Action<Stay> onStay) => Serialization.ListWriter.Write(Entries, onStay);

    /// <summary>
    /// The verdict on an item whose past is not known. Each rule on <c>oldItem</c> or <c>oldSelf</c> that could apply
    /// counts as broken.
    /// </summary>
    public Verdict Validate() => new(this, Serialization.Rules.Broken(this, before: null, isNew: false));

    /// <summary>The verdict on an item that has changed to this list.</summary>
    /// <param name="before">The list as it was stored, read in open and lenient mode.</param>
    public Verdict ValidateChange(ModuleList before)
    {
        ArgumentNullException.ThrowIfNull(before);
        return new(this, Serialization.Rules.Broken(this, before, isNew: false));
    }

    /// <summary>The verdict on an item that has never been stored. The rules on <c>oldItem</c> and <c>oldSelf</c> are left out.</summary>
    public Verdict ValidateNew() => new(this, Serialization.Rules.Broken(this, before: null, isNew: true));

    /// <summary>The entry of that module, or else an unread entry that could give it by a rename or a split.</summary>
    internal ModuleEntry? Giving(string name)
    {
        ModuleEntry? unread = null;
        for (var index = 0; index < Entries.Count; index++)
        {
            var entry = Entries[index];
            if (entry.IsRead && entry.Name == name)
            {
                return entry;
            }

            unread ??= !entry.IsRead && Serialization.Lineages.Withholds(entry, name) ? entry : null;
        }

        return unread;
    }

    private static bool IsNamed(ModuleEntry entry, string newest) =>
        entry.Name is not null && Serialization.Spelling.Same(Serialization.Lineages.NewestName(entry.Name), newest);

    /// <summary>Whether the modules that were not read from JSON keep to their schemas.</summary>
    private bool CanBeWritten()
    {
        try
        {
            _ = Settled();
            return true;
        }
        catch (JsonException)
        {
            return false;
        }
    }

    private ModuleEntry? Find(string name)
    {
        var found = Giving(name);
        return found is { IsRead: false }
            ? throw new InvalidOperationException($"The item has a {name} that was not read: {found.Problem}")
            : found;
    }

    /// <summary>What the schemas and the rules of <c>rules.toml</c> say of one item.</summary>
    public sealed class Verdict
    {
        internal Verdict(ModuleList list, IReadOnlyList<Violation> violations) =>
            (IsValid, Violations) = (violations.Count == 0 && list.Entries.All(entry => entry.IsValid) && list.CanBeWritten(), violations);

        /// <summary>Whether every entry is valid, and no rule is broken.</summary>
        public bool IsValid { get; }

        /// <summary>The rules that the item breaks, in the order of <c>rules.toml</c>.</summary>
        public IReadOnlyList<Violation> Violations { get; }
    }

    /// <summary>A module that is written at its newest version, where an older build cannot read it.</summary>
    /// <param name="Entry">Its index in <see cref="Entries"/>.</param>
    /// <param name="Name">Its name.</param>
    /// <param name="Reason">Why it does not go down.</param>
    public sealed record Stay(int Entry, string Name, string Reason);

    /// <summary>A rule that an item breaks.</summary>
    public sealed record Violation
    {
        internal Violation(string rule, string message) => (Rule, Message) = (rule, message);

        /// <summary>The rule's name.</summary>
        public string Rule { get; }

        /// <summary>The rule's message.</summary>
        public string Message { get; }

        /// <summary>Why the rule could not be evaluated. It is null if the check simply gave false.</summary>
        [global::System.Text.Json.Serialization.JsonIgnore(Condition = global::System.Text.Json.Serialization.JsonIgnoreCondition.WhenWritingNull)]
        public string? Cause { get; internal init; }
    }
}

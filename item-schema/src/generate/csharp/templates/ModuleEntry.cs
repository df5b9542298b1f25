using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;

namespace __Namespace__;

/// <summary>One entry of a <see cref="ModuleList"/>, and the verdict on it.</summary>
public sealed class ModuleEntry
{
    internal ModuleEntry(string name, StateModule module, IReadOnlyList<KeyValuePair<string, string>>? unknownKeys)
    {
        (Name, IsValid, Module, UnknownKeys) = (name, true, module, unknownKeys);
    }

    internal ModuleEntry(string? name, bool isValid, EntryProblem problem, string rawJson)
    {
        (Name, IsValid, Problem, RawJson) = (name, isValid, problem, rawJson);
    }

    /// <summary>
    /// The entry's <c>StructName</c>, if it has one. An entry that was read has its module's newest name.
    /// </summary>
    public string? Name { get; }

    /// <summary>Whether the contract allows the entry, as <c>items validate</c> would say.</summary>
    public bool IsValid { get; }

    /// <summary>
    /// Whether the entry has a <see cref="Module"/>. An invalid one never has. A valid one has none
    /// if its name or version is unknown, if only the game can migrate it, or if it clashes with a newer entry.
    /// </summary>
    [MemberNotNullWhen(true, nameof(Name), nameof(Module))]
    [MemberNotNullWhen(false, nameof(Problem), nameof(RawJson))]
    public bool IsRead => Module is not null;

    /// <summary>The value of an entry that was read, at the newest version.</summary>
    public StateModule? Module { get; }

    /// <summary>Why the entry was not read.</summary>
    public EntryProblem? Problem { get; }

    /// <summary>The text of an entry that was not read. It is written back as it came.</summary>
    public string? RawJson { get; }

    /// <summary>The keys beside <c>StructName</c> and <c>Data</c>, each with its raw JSON.</summary>
    internal IReadOnlyList<KeyValuePair<string, string>>? UnknownKeys { get; }

    /// <summary>Whether the module was given to <see cref="ModuleList.With"/>, and was not read.</summary>
    internal bool IsEdited { get; init; }

    /// <summary>The module that this edited one replaced. Its unknown keys are written with this one.</summary>
    internal StateModule? Replaced { get; init; }

    /// <summary>
    /// For an entry that reading renamed or split: its original name and text, and the parts split off it.
    /// </summary>
    internal (string Name, string RawJson, List<ModuleEntry> Parts)? Origin { get; init; }
}

/// <summary>The first thing that kept an entry from being read.</summary>
public sealed class EntryProblem
{
    internal EntryProblem(string path, string message) => (Path, Message) = (path, message);

    /// <summary>
    /// The place in the entry's data, such as <c>echoMods[0].tier</c>, or a key of the entry itself.
    /// It is empty for the entry as a whole.
    /// </summary>
    public string Path { get; }

    /// <summary>What is wrong there.</summary>
    public string Message { get; }

    /// <summary>The path and the message.</summary>
    public override string ToString() => Path.Length == 0 ? Message : $"{Path}: {Message}";
}

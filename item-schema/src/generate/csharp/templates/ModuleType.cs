namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections.Frozen;
using global::System.Collections.Generic;
using global::System.Linq;
using global::System.Text.Json;

/// <summary>A migration from the version before, as rows of the plan.</summary>
/// <remarks>
/// <c>Hooks</c> has the names of its functions, up and down. <c>Was</c> is the module's earlier name, and <c>Parts</c> are the
/// modules that it splits off.
/// </remarks>
internal sealed record Migration(int To, string[] Rows, string[]? Hooks = null, string? Was = null, string[]? Parts = null)
{
    private Operation[]? operations;

    public Operation[] OperationsOf(string module) => operations ??= Array.ConvertAll(Rows, row => new Operation(Json.Constant(row), module));
}

/// <summary>Every version of one module.</summary>
internal sealed class ModuleType(
    string name,
    Type type,
    (int Number, Func<RecordShape> Define)[] versions,
    Migration[] migrations,
    string? write = null,
    (int Version, string Path)[]? strayKeys = null)
{
    private static readonly ModuleType[] All = Contract.Modules();
    private static readonly FrozenDictionary<string, ModuleType> ByName =
        All.SelectMany(module => module.Names, (module, name) => KeyValuePair.Create(name, module)).ToFrozenDictionary();

    private static readonly FrozenDictionary<string, string> Spellings = ByName.Keys.ToFrozenDictionary(Spelling.Fold);

    private static readonly FrozenDictionary<Type, ModuleType> ByType = All.ToFrozenDictionary(module => module.Type);

    private readonly RecordShape?[] shapes = new RecordShape?[versions.Length];
    private readonly int lastHook = Array.FindLast(migrations, migration => migration.Hooks is [_, ..])?.To ?? 0;
    private readonly Lazy<Downgrade?> wayDown = new(() => write is null ? null : new(Json.Constant(write), name));
    private readonly Lazy<ILookup<int, KeyPattern>> stray = new(() => (strayKeys ?? []).ToLookup(row => row.Version, row => new KeyPattern(Json.Constant(row.Path))));

    /// <summary>The modules that are written at an older version.</summary>
    public static ModuleType[] Written { get; } = Array.FindAll(All, module => module.WayDown is not null);

    public string Name => name;

    /// <summary>The downgrade to the version that is written, if that is an older one.</summary>
    public Downgrade? WayDown => wayDown.Value;

    public int Newest => versions[^1].Number;

    /// <summary>The oldest version that has a schema, or that a migration starts from.</summary>
    public int First => migrations is [var first, ..] ? Math.Min(first.To - 1, versions[0].Number) : versions[0].Number;

    public IEnumerable<string> HookNames => migrations.SelectMany(migration => migration.Hooks ?? []);

    public Type Type => type;

    public RecordShape NewestShape => ShapeAt(Newest)!;

    private IEnumerable<string> Names => migrations.Select(migration => migration.Was).OfType<string>().Append(name);

    /// <summary>The module that has or had exactly that name.</summary>
    public static ModuleType? Named(string name) => ByName.GetValueOrDefault(name);

    /// <summary>The contract's spelling of a name in any ASCII case. An unknown name is returned unchanged.</summary>
    public static string Spelled(string name) => ByName.ContainsKey(name) ? name : Spellings.GetValueOrDefault(Spelling.Fold(name), name);

    public static ModuleType Of(Type type) =>
        ByType.GetValueOrDefault(type)
            ?? throw new ArgumentException($"{type} is not one of the contract's modules.", nameof(type));

    public IEnumerable<int> VersionsNamed(string name) => versions.Select(version => version.Number).Where(number => NameAt(number) == name);

    public string NameAt(int version)
    {
        foreach (var migration in migrations)
        {
            if (migration.To > version && migration.Was is { } was)
            {
                return was;
            }
        }

        return name;
    }

    /// <summary>
    /// The modules that an entry at that version splits off, each by the name that its <c>split</c> step gives.
    /// </summary>
    public string[] PartsAfter(int version)
    {
        string[] parts = [];
        foreach (var migration in migrations)
        {
            if (migration.To > version && migration.Parts is { } own)
            {
                parts = [.. parts, .. own];
            }
        }

        return parts;
    }

    public bool HasHookAfter(int version) => version < lastHook;

    /// <summary>Fails the walk if the data mixes versions, by having a key that only another version has.</summary>
    public void RefuseStrayKeys(JsonElement data, int version, Walk walk) => _ = stray.Value[version].Any(pattern => pattern.Refuse(data, walk));

    /// <summary>A tree to edit of a module's data, without its version.</summary>
    public ObjectNode DataOf(StateModule module, bool keepsUnknownKeys) =>
        Json.TreeOf(Json.Text(writer => NewestShape.Write(module, writer, new(ReadMode.Open) { DropsUnknownKeys = !keepsUnknownKeys })));

    public RecordShape? ShapeAt(int version)
    {
        for (var index = versions.Length - 1; index >= 0; index--)
        {
            if (versions[index].Number == version)
            {
                return shapes[index] ??= versions[index].Define();
            }
        }

        return null;
    }

    /// <summary>Loads valid data as the game does: it migrates, and then accepts any spelling.</summary>
    /// <param name="tree">The data without its version.</param>
    /// <param name="version">The data's version.</param>
    /// <param name="parts">Gets the entries that are split off.</param>
    public (StateModule? Module, EntryProblem? Problem) Load(ObjectNode tree, int version, List<ModuleEntry> parts)
    {
        if (Keys.VersionIn(tree) is not null)
        {
            return (null, new(Keys.Version, "the key is there in two spellings"));
        }

        for (var to = version + 1; to <= Newest; to++)
        {
            if (Migrate(tree, to) is { } problem)
            {
                return (null, problem);
            }
        }

        foreach (var part in PartsAfter(version))
        {
            if (TakePart(tree, part, parts) is { } problem)
            {
                return (null, new(problem.Path, $"{problem.Message}, in the {part} that is split off"));
            }
        }

        var walk = new Walk(ReadMode.Open | ReadMode.Lenient);
        var module = (StateModule?)Json.Read(NewestShape, tree, walk);
        return (module, walk.HasFailed ? walk.Problem : null);
    }

    private static EntryProblem? TakePart(ObjectNode tree, string name, List<ModuleEntry> parts)
    {
        var node = tree[Keys.Part + name];
        tree.Remove(Keys.Part + name);
        if (node is not ObjectNode data)
        {
            return node is null ? null : new("", "expected an object");
        }

        if (Named(name) is not { } type)
        {
            // A part whose module is retired stays at version 1.
            var isStamped = Keys.VersionIn(data) is not null;
            data[Keys.Version] = Node.Parse("1");
            var raw = Json.Of(new ObjectNode { [Keys.Name] = Node.OfString(name), [Keys.Data] = data }).GetRawText();
            parts.Add(new(name, isValid: true, new(Keys.Name, "the contract has no such module"), raw));
            return isStamped ? new(Keys.Version, "the key is taken by the entry's version") : null;
        }

        var place = parts.Count;
        var (module, problem) = type.Load(data, 1, parts);
        if (module is not null && problem is null)
        {
            parts.Insert(place, new(type.Name, module, null));
        }

        return problem;
    }

    private EntryProblem? Migrate(ObjectNode data, int to)
    {
        foreach (var migration in migrations)
        {
            if (migration.To == to)
            {
                return Operation.ApplyAll(migration.OperationsOf(name), data) is { } stuck
                    ? new(stuck.Path, $"cannot migrate to version {to}: {stuck.Message}")
                    : null;
            }
        }

        return new(Keys.Version, $"the contract has no migration to version {to}");
    }
}

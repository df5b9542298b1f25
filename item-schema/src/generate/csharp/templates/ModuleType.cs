namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections.Frozen;
using global::System.Collections.Generic;
using global::System.Linq;
using global::System.Text.Json;
using global::System.Text.Json.Nodes;

/// <summary>The way to a version from the one before: rows of the plan, or a function that only the game has.</summary>
internal sealed record Migration(int To, string[] Rows, string? Hook = null)
{
    private Operation[]? operations;

    public Operation[] Operations => operations ??= Array.ConvertAll(Rows, row => new Operation(row));
}

/// <summary>Every version of one module.</summary>
internal sealed class ModuleType(
    string name,
    Type type,
    (int Number, Func<RecordShape> Define)[] versions,
    Migration[] migrations)
{
    private static readonly ModuleType[] All = Contract.Modules();
    private static readonly FrozenDictionary<string, ModuleType> ByName = All.ToFrozenDictionary(module => module.Name);
    private static readonly FrozenDictionary<Type, ModuleType> ByType = All.ToFrozenDictionary(module => module.Type);

    private readonly RecordShape?[] shapes = new RecordShape?[versions.Length];

    public string Name => name;

    public int Newest => versions[^1].Number;

    public IEnumerable<int> Versions => versions.Select(version => version.Number);

    public Type Type => type;

    public static ModuleType? Named(string name) => ByName.GetValueOrDefault(name);

    public static ModuleType Of(Type type) =>
        ByType.GetValueOrDefault(type)
            ?? throw new ArgumentException($"{type} is not one of the contract's modules.", nameof(type));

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

    /// <summary>What the game makes of valid data: it migrates, and then takes any spelling.</summary>
    public (StateModule? Module, EntryProblem? Problem) Load(JsonElement data, int version)
    {
        var tree = (JsonObject)Operation.ToNode(data)!;
        tree.Remove(Keys.Version);
        if (tree.Any(member => Spelling.Same(member.Key, Keys.Version)))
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

        try
        {
            var utf8 = Json.Write(writer => tree.WriteTo(writer));

            // The list and the entry take two levels.
            using var migrated = JsonDocument.Parse(utf8, new() { MaxDepth = ModuleList.MaxDepth - 2 });
            var walk = new Walk(ReadMode.Open, isLenient: true);
            var module = (StateModule?)ShapeAt(Newest)!.Read(migrated.RootElement, walk);
            return (module, walk.HasFailed ? walk.Problem : null);
        }
        catch (JsonException)
        {
            return (null, new(Keys.Data, $"at version {Newest} it would nest over {ModuleList.MaxDepth} levels deep"));
        }
    }

    private EntryProblem? Migrate(JsonObject data, int to) =>
        Array.Find(migrations, migration => migration.To == to) switch
        {
            null => new(Keys.Version, $"the contract has no migration to version {to}"),
            { Hook: { } hook } =>
                new(Keys.Version, $"only the game can run {Json.Quote(hook)}, which leads to version {to}"),
            var migration =>
                migration.Operations.Select(one => one.Apply(data)).OfType<EntryProblem>().FirstOrDefault() is { } stuck
                    ? new(stuck.Path, $"cannot migrate to version {to}: {stuck.Message}")
                    : null,
        };
}

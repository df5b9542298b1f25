namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections.Generic;
using global::System.Linq;
using global::System.Text;
using global::System.Text.Json;

/// <summary>A module in a build's own terms: its value, and its <c>Data</c> in canonical spelling with every key.</summary>
/// <remarks>It <c>HasHidden</c> if the text leaves out unknown keys of the value.</remarks>
internal sealed record Seen(object Value, string Text, bool HasHidden)
{
    public ObjectNode ToTree() => Json.TreeOf(Text);
}

/// <summary>One module as one build of a client sees it. It may lose values, since the stored entry stays as it is.</summary>
/// <param name="module">The module's newest name.</param>
/// <param name="define">The shape that the build knows, or null if it holds every value of the newest version.</param>
/// <param name="table">The downgrade to it.</param>
internal sealed class View(string module, Func<RecordShape>? define, string table)
{
    private readonly bool rounds = Json.Constant(table).GetProperty("rounds").GetBoolean();
    private RecordShape? shape;
    private ModuleType[]? members;

    public Downgrade Way { get; } = new(Json.Constant(table), module);

    /// <summary>Whether the build holds every value of the newest version.</summary>
    public bool IsWhole => define is null;

    public RecordShape Shape => shape ??= define?.Invoke() ?? Members[0].NewestShape;

    /// <summary>The module, and then each that has been split off it since the build was made.</summary>
    public ModuleType[] Members => members ??= [.. Way.Joins.Select(join => join.Module).Prepend(module).Select(name => ModuleType.Named(name)!)];

    public static string Serve(ModuleList list, View[] views)
    {
        var text = new StringBuilder("[");
        foreach (var entry in list.Entries)
        {
            if (entry.IsRead && Array.Find(views, view => view.Members[0].Name == entry.Name) is { } view && view.Look(list, out _, out _) is { } seen)
            {
                text.Append(text.Length > 1 ? "," : "").Append($"{{\"{Keys.Name}\":\"{view.Way.Name}\",\"{Keys.Data}\":{seen.Text}}}");
            }
        }

        return text.Append(']').ToString();
    }

    /// <summary>What the build is sent of a list. If that is nothing though the item has the module, it gives the cause.</summary>
    public Seen? Look(ModuleList list, out StateModule?[] values, out string? cause)
    {
        (values, cause) = (new StateModule?[Members.Length], null);
        for (var index = 0; index < values.Length; index++)
        {
            var entry = list.Giving(Members[index].Name);
            values[index] = entry?.Module;
            cause ??= entry is { IsRead: false } ? $"the stored {Members[index].Name} cannot be read" : null;
        }

        return cause is not null || Array.TrueForAll(values, value => value is null) ? null : Show(values, out cause);
    }

    /// <summary>What the build is sent for the values of the members, or the cause if it is sent nothing.</summary>
    public Seen? Show(StateModule?[] values, out string? cause)
    {
        cause = null;
        if (values[0] is not { } value)
        {
            cause = "only a part of it is there";
            return null;
        }

        if (IsWhole)
        {
            return Of(value);
        }

        var whole = Members[0].DataOf(value, keepsUnknownKeys: false);
        for (var index = 1; index < values.Length; index++)
        {
            if (values[index] is { } part && !Downgrade.Join(whole, Way.Joins[index - 1].Keys, Members[index].DataOf(part, keepsUnknownKeys: false)))
            {
                cause = $"it has no entry to take {Members[index].Name}";
                return null;
            }
        }

        if ((cause = Way.Run(whole)) is not null)
        {
            return null;
        }

        Nearest.Narrow(Shape, whole);
        var walk = new Walk(ReadMode.Lenient);
        var seen = Read(whole, walk);

        // Rounding can take an integer past its bound.
        seen = rounds && seen is not null ? Read(Nearest.Narrow(Shape, Nearest.RoundAsUnreal(Shape, seen.ToTree()))!, walk) : seen;
        cause = walk.HasFailed ? walk.Problem.ToString() : null;
        return seen;
    }

    /// <summary>Reads data of the build's own in any spelling. It gives null if the walk fails.</summary>
    public Seen? Read(JsonElement data, Walk walk) => Shape.Read(data, walk, hasVersion: true) is var value && !walk.HasFailed ? Of(value!) : null;

    public Seen? Read(Node data, Walk walk) => Json.Read(Shape, data, walk, hasVersion: true) is var value && !walk.HasFailed ? Of(value!) : null;

    /// <summary>The members' values for what the build has. It gives null if the walk fails.</summary>
    public StateModule?[]? Upgrade(Seen? seen, Walk walk)
    {
        var values = new StateModule?[Members.Length];
        if (seen is null)
        {
            return values;
        }

        var (tree, parts) = (seen.ToTree(), new List<ModuleEntry>());
        (values[0], var problem) = Members[0].Load(tree, Way.Version, parts);
        for (var index = 1; index < values.Length; index++)
        {
            values[index] = parts.Find(part => part.Name == Members[index].Name)?.Module;
        }

        return problem is null ? values : (StateModule?[]?)walk.Fail(problem);
    }

    private Seen Of(object value)
    {
        var walk = new Walk(ReadMode.Open) { DropsUnknownKeys = true };
        return new(value, Json.Text(writer => Shape.Write(value, writer, walk, Way.Version)), walk.UnknownKeyCount > 0);
    }
}

using System.Collections.Generic;
using System.Linq;

namespace __Namespace__;

/// <summary>The definitions of items, as <c>items gen catalog</c> writes them. Threads can share it.</summary>
public sealed class __Catalog__
{
    private static readonly Dictionary<string, (int Version, global::System.Type Type)> Fragments = new()
    {
__Fragments__
    };

    private readonly Dictionary<string, __Definition__> byId = new();

    private __Catalog__(IReadOnlyList<__Definition__> definitions)
    {
        Definitions = definitions;
        foreach (var definition in definitions)
        {
            foreach (var id in definition.Aliases.Append(definition.Id))
            {
                byId[id] = definition;
            }
        }
    }

    /// <summary>All of them, sorted by id.</summary>
    public IReadOnlyList<__Definition__> Definitions { get; }

    /// <summary>The definition with that id or alias.</summary>
    /// <exception cref="global::System.Collections.Generic.KeyNotFoundException">There is none.</exception>
    public __Definition__ this[string id] =>
        Find(id) ?? throw new global::System.Collections.Generic.KeyNotFoundException($"no definition is named {Serialization.Json.Quote(id)}");

    /// <summary>Reads the text of <c>catalog.json</c>. It passes over fragments and keys that this code does not know.</summary>
    /// <exception cref="global::System.Text.Json.JsonException">It is no catalog, or has a fragment at another version than this code.</exception>
    public static __Catalog__ Parse(string json)
    {
        using var document = global::System.Text.Json.JsonDocument.Parse(json, new() { MaxDepth = ModuleList.MaxDepth + 4 });
        var root = document.RootElement;
        try
        {
            if (root.GetProperty("format").GetRawText() != "1")
            {
                throw new global::System.Text.Json.JsonException("this catalog has a newer format; generate this code again");
            }
            foreach (var version in root.GetProperty("versions").EnumerateObject())
            {
                if (Fragments.TryGetValue(version.Name, out var known) && version.Value.GetInt32() != known.Version)
                {
                    throw new global::System.Text.Json.JsonException($"{version.Name}: the catalog has version {version.Value}, and this code {known.Version}; generate both from the same schemas");
                }
            }
            return new(root.GetProperty("definitions").EnumerateObject().Select(Read).ToArray());
        }
        catch (global::System.Exception error) when (error is global::System.Collections.Generic.KeyNotFoundException or global::System.InvalidOperationException or global::System.FormatException)
        {
            throw new global::System.Text.Json.JsonException("this is not what `items gen catalog` writes", error);
        }
    }

    /// <summary>The definition with that id or alias, if there is one.</summary>
    public __Definition__? Find(string id) => byId.GetValueOrDefault(id);

    private static __Definition__ Read(global::System.Text.Json.JsonProperty definition)
    {
        var (json, fragments) = (definition.Value, new List<ItemData>());
        foreach (var fragment in json.GetProperty("fragments").EnumerateObject().Where(one => Fragments.ContainsKey(one.Name)))
        {
            var walk = new Serialization.Walk(ReadMode.Open);
            var value = Serialization.Shape.Of(Fragments[fragment.Name].Type).Read(fragment.Value, walk);
            fragments.Add(walk.HasFailed ? throw Serialization.ListWriter.Refusal($"{definition.Name}.{fragment.Name}", walk.Problem) : (ItemData)value!);
        }
        var texts = new Dictionary<(string, string), string?>();
        foreach (var text in json.GetProperty("text").EnumerateObject())
        {
            texts[(text.Name, "")] = text.Value.GetProperty("source").GetString();
            foreach (var translation in text.Value.GetProperty("translations").EnumerateObject())
            {
                texts[(text.Name, translation.Name)] = translation.Value.GetString();
            }
        }
        var aliases = json.GetProperty("aliases").EnumerateArray().Select(alias => alias.GetString() ?? "").ToArray();
        return new(definition.Name, aliases, json.GetProperty("data").GetBoolean(), fragments, texts);
    }
}

/// <summary>One kind of item, with all that it inherits.</summary>
public sealed class __Definition__
{
    private readonly List<ItemData> fragments;
    private readonly Dictionary<(string, string), string?> texts;

    internal __Definition__(string id, string[] aliases, bool isData, List<ItemData> fragments, Dictionary<(string, string), string?> texts)
    {
        (Id, Aliases, IsData) = (id, aliases, isData);
        (this.fragments, this.texts) = (fragments, texts);
    }

    /// <summary>Its id.</summary>
    public string Id { get; }

    /// <summary>The other ids that stored items can have for it.</summary>
    public IReadOnlyList<string> Aliases { get; }

    /// <summary>Whether the game only reads it, and makes no item of it.</summary>
    public bool IsData { get; }

    /// <summary>Its fragment of that type, if it has one.</summary>
    public T? Get<T>()
        where T : ItemData => fragments.OfType<T>().FirstOrDefault();

    /// <summary>A text such as <c>Display.name</c> in <c>pt-BR</c>, or else in <c>pt</c>, or else as its source has it.</summary>
    public string? Text(string path, string language)
    {
        var key = language.Replace('_', '-').ToLowerInvariant();
        while (key != "" && !texts.ContainsKey((path, key)))
        {
            key = key[..global::System.Math.Max(key.LastIndexOf('-'), 0)];
        }
        return texts.GetValueOrDefault((path, key));
    }
}

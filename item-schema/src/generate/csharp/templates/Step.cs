namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections.Generic;
using global::System.Linq;
using global::System.Text.Json;
using global::System.Text.Json.Nodes;

/// <summary>Which spellings of its old value a replacing step finds. Numbers always compare by value.</summary>
internal enum Matching
{
    Exact,
    Tag,
    Variant,
    Integer,
}

/// <summary>One declared step of a migration. It does to an entry's data exactly what the game does.</summary>
internal sealed class Step
{
    /// <summary>In a route, every element of a list. No key of a route has brackets.</summary>
    private const string Each = "[]";

    private readonly string path;
    private readonly string[] route;
    private readonly Func<JsonNode?, JsonNode?> edit;

    private Step(string path, string[] route, Func<JsonNode?, JsonNode?> edit) =>
        (this.path, this.route, this.edit) = (path, route, edit);

    public static Step Rename(string from, string to)
    {
        var ((scope, source), (_, target)) = (SplitAtElement(from), SplitAtElement(to));
        return new(from, scope, element =>
            Take(element, source, out var value) ? Put(element, target, value) : element);
    }

    public static Step Add(string path, string json)
    {
        var (route, value) = (Route(path), Json.Constant(json));
        return new(path, route[..^1], parent =>
        {
            if (Members(parent) is { } members && Find(members, route[^1]) is null)
            {
                members.Add(route[^1], ToNode(value));
            }

            return parent;
        });
    }

    public static Step Replace(string path, string oldJson, string newJson, Matching matching)
    {
        var (old, replacement) = (Json.Constant(oldJson), Json.Constant(newJson));
        return new(path, Route(path), value => Matches(value, old, matching) ? ToNode(replacement) : value);
    }

    public static Step Remove(string path)
    {
        var (scope, keys) = SplitAtElement(path);
        return new(path, scope, element =>
        {
            Take(element, keys, out _);
            return element;
        });
    }

    /// <summary>
    /// A tree to edit. Unlike <c>JsonNode.Parse</c>, it takes a repeated key. Each number keeps its text.
    /// </summary>
    public static JsonNode? ToNode(JsonElement json)
    {
        if (json.ValueKind != JsonValueKind.Object)
        {
            return json.ValueKind == JsonValueKind.Array
                ? new JsonArray([.. json.EnumerateArray().Select(ToNode)])
                : JsonValue.Create(json);
        }

        var members = new JsonObject();
        foreach (var member in json.EnumerateObject())
        {
            members[member.Name] = ToNode(member.Value);
        }

        return members;
    }

    /// <summary>Why the step cannot apply, in which case the data is half done.</summary>
    public EntryProblem? Apply(JsonObject data)
    {
        try
        {
            Visit(data, route);
            return null;
        }
        catch (StuckException stuck)
        {
            return new(path, stuck.Message);
        }
    }

    private static string[] Route(string path) => path.Replace(Each, $".{Each}").Split('.');

    /// <summary>The way to the innermost list element, and the keys from there.</summary>
    private static (string[] Scope, string[] Keys) SplitAtElement(string path)
    {
        var route = Route(path);
        var split = Array.LastIndexOf(route, Each) + 1;
        return (route[..split], route[split..]);
    }

    private static bool Matches(JsonNode? node, JsonElement old, Matching matching)
    {
        if (node is not JsonValue scalar)
        {
            return node is null && old.ValueKind == JsonValueKind.Null;
        }

        var value = scalar.GetValue<JsonElement>();
        return (matching, value.ValueKind, old.ValueKind) switch
        {
            (Matching.Tag, JsonValueKind.String, JsonValueKind.String) =>
                Spelling.Same(value.GetString(), old.GetString()!),
            (Matching.Variant, JsonValueKind.String, JsonValueKind.String) =>
                Spelling.IsVariant(value.GetString()!, old.GetString()!),
            (Matching.Integer, JsonValueKind.String, JsonValueKind.Number) =>
                ExactNumber.Integer(value.GetString()!) is { } number && number == ExactNumber.Integer(old),
            _ => Json.Identity(value) == Json.Identity(old),
        };
    }

    private static JsonObject? Members(JsonNode? node) =>
        node is null or JsonObject
            ? (JsonObject?)node
            : throw new StuckException("the way leads through a value that is no object");

    /// <summary>Finds a key in any spelling that loads. The only key of an object may be a variant's name.</summary>
    private static string? Find(JsonObject members, string key)
    {
        string? found = null;
        foreach (var (other, _) in members)
        {
            if (members.Count == 1 ? Spelling.IsVariant(other, key) : Spelling.Same(other, key))
            {
                found = found is null
                    ? other
                    : throw new StuckException($"the key {Json.Quote(key)} is there in two spellings");
            }
        }

        return found;
    }

    private static bool Take(JsonNode? node, ReadOnlySpan<string> keys, out JsonNode? value)
    {
        value = null;
        if (Members(node) is not { } members || Find(members, keys[0]) is not { } key)
        {
            return false;
        }

        value = members[key];
        return keys.Length == 1 ? members.Remove(key) : Take(members[key], keys[1..], out value);
    }

    /// <summary>
    /// Makes the objects on the way, also in place of null: doing nothing there would strand the value.
    /// </summary>
    private static JsonObject Put(JsonNode? node, ReadOnlySpan<string> keys, JsonNode? value)
    {
        var members = Members(node) ?? [];
        var key = Find(members, keys[0]);
        if (keys.Length == 1 && key is not null)
        {
            throw new StuckException($"the key {Json.Quote(key)} is taken");
        }

        key ??= keys[0];
        Set(members, key, keys.Length == 1 ? value : Put(members[key], keys[1..], value));
        return members;
    }

    /// <summary>A node that has a parent cannot be given one, even the same.</summary>
    private static void Set(JsonObject members, string key, JsonNode? value)
    {
        if (value?.Parent is null)
        {
            members[key] = value;
        }
    }

    /// <summary>
    /// The node after editing each value at the end of the route. A way through nothing leads nowhere.
    /// </summary>
    private JsonNode? Visit(JsonNode? node, ReadOnlySpan<string> rest)
    {
        if (rest.IsEmpty)
        {
            return edit(node);
        }

        if (rest[0] != Each)
        {
            if (Members(node) is { } members && Find(members, rest[0]) is { } key)
            {
                Set(members, key, Visit(members[key], rest[1..]));
            }
        }
        else if (node is not null)
        {
            var list = node as JsonArray ?? throw new StuckException("the way leads through a value that is no list");
            for (var index = 0; index < list.Count; index++)
            {
                if (Visit(list[index], rest[1..]) is var edited && edited != list[index])
                {
                    list[index] = edited;
                }
            }
        }

        return node;
    }

    private sealed class StuckException(string message) : Exception(message);
}

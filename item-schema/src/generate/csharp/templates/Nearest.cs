namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections.Generic;
using global::System.Globalization;
using global::System.Linq;
using global::System.Text.Json;
using global::System.Text.Json.Nodes;

/// <summary>Brings a value as near as it can come to a shape.</summary>
internal static class Nearest
{
    /// <summary>Drops each key that the shape does not have, and moves each number to the nearest that it allows.</summary>
    public static JsonNode? Narrow(Shape root, JsonNode? data) => Visit(root, data, static (_, shape, json) =>
    {
        if (json is JsonObject members && shape.Form == Form.Record)
        {
            Array.ForEach(members.Select(member => member.Key).Where(key => shape.Child(key) is null).ToArray(), key => members.Remove(key));
        }

        return json is JsonValue scalar && scalar.GetValueKind() == JsonValueKind.Number && shape.NearestAllowed(scalar.GetValue<JsonElement>()) is { } text
            ? Operation.ToNode(Json.Constant(text))
            : json;
    });

    /// <summary>Changes each value of canonical data as Unreal's converter does when it loads and saves it.</summary>
    public static JsonNode? RoundAsUnreal(Shape root, JsonNode? data) => Visit(root, data, static (given, shape, json) =>
    {
        if (json is JsonObject members && shape is RecordShape record)
        {
            foreach (var key in record.FieldKeys.Where(key => !members.ContainsKey(key)))
            {
                _ = Empty(record.Child(key)!) is { } empty && members.TryAdd(key, empty);
            }
        }

        return json switch
        {
            null => Empty(given),
            JsonValue when shape == Texts.Instant && $"{json}".Split('.') is [var seconds, _] => $"{seconds}Z",
            JsonValue when shape == Texts.Timespan => $"{json}"[..^2] + "00",

            // A double is printed with 17 digits.
            JsonValue when shape.IsInteger => Operation.ToNode(Json.Constant(json.GetValue<double>().ToString("E16", CultureInfo.InvariantCulture))),
            _ => json,
        };
    });

    private static JsonNode? Empty(Shape shape) => shape.Resolve(new JsonArray()).Form switch
    {
        Form.List or Form.Set => new JsonArray(),
        Form.Map => new JsonObject(),
        _ => null,
    };

    /// <summary>Replaces a value with what the work gives for its shape, resolved or not, and then each value inside it that has a shape.</summary>
    private static JsonNode? Visit(Shape given, JsonNode? value, Func<Shape, Shape, JsonNode?, JsonNode?> work)
    {
        var shape = given.Resolve(value);
        var json = work(given, shape, value);
        if (json is JsonObject members)
        {
            foreach (var (key, member) in members.ToArray())
            {
                if (shape.Child(key) is { } child && Visit(child, member, work) is var changed && changed != member)
                {
                    members[key] = changed;
                }
            }
        }
        else if (json is JsonArray list)
        {
            for (var index = 0; index < list.Count; index++)
            {
                if (shape.Child(index) is { } child && Visit(child, list[index], work) is var changed && changed != list[index])
                {
                    list[index] = changed;
                }
            }
        }

        return json;
    }
}

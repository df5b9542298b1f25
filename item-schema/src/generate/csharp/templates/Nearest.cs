namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections.Generic;
using global::System.Globalization;
using global::System.Linq;
using global::System.Text.Json;

/// <summary>Brings a value as near as it can come to a shape.</summary>
internal static class Nearest
{
    /// <summary>Drops each key that the shape does not have, and moves each number to the nearest that it allows.</summary>
    public static Node? Narrow(Shape root, Node? data) => Visit(root, data, static (_, shape, json) =>
    {
        if (json is ObjectNode members && shape.Form == Form.Record)
        {
            Array.ForEach(members.Select(member => member.Key).Where(key => shape.Child(key) is null).ToArray(), key => members.Remove(key));
        }

        return json is ScalarNode { Value.ValueKind: JsonValueKind.Number } scalar && shape.NearestAllowed(scalar.Value) is { } text
            ? Node.Parse(text)
            : json;
    });

    /// <summary>Changes each value of canonical data as Unreal's converter does when it loads and saves it.</summary>
    public static Node? RoundAsUnreal(Shape root, Node? data) => Visit(root, data, static (given, shape, json) =>
    {
        if (json is ObjectNode members && shape is RecordShape record)
        {
            foreach (var key in record.FieldKeys.Where(key => !members.ContainsKey(key)))
            {
                _ = Empty(record.Child(key)!) is { } empty && members.TryAdd(key, empty);
            }
        }

        return json switch
        {
            null => Empty(given),
            ScalarNode when shape == Texts.Instant && $"{json}".Split('.') is [var seconds, _] => Node.OfString($"{seconds}Z"),
            ScalarNode when shape == Texts.Timespan => Node.OfString($"{json}"[..^2] + "00"),

            // A double is printed with 17 digits.
            ScalarNode scalar when shape.IsInteger => Node.Parse(scalar.Value.GetDouble().ToString("E16", CultureInfo.InvariantCulture)),
            _ => json,
        };
    });

    private static Node? Empty(Shape shape) => shape.Resolve(new ListNode()).Form switch
    {
        Form.List or Form.Set => new ListNode(),
        Form.Map => new ObjectNode(),
        _ => null,
    };

    /// <summary>Replaces a value with what the work gives for its shape, resolved or not, and then each value inside it that has a shape.</summary>
    private static Node? Visit(Shape given, Node? value, Func<Shape, Shape, Node?, Node?> work)
    {
        var shape = given.Resolve(value);
        var json = work(given, shape, value);
        if (json is ObjectNode members)
        {
            foreach (var member in members)
            {
                if (shape.Child(member.Key) is { } child)
                {
                    member.Value = Visit(child, member.Value, work);
                }
            }
        }
        else if (json is ListNode list)
        {
            for (var index = 0; index < list.Count; index++)
            {
                if (shape.Child(index) is { } child)
                {
                    list[index] = Visit(child, list[index], work);
                }
            }
        }

        return json;
    }
}

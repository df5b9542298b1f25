namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections.Generic;
using global::System.Globalization;
using global::System.Linq;
using global::System.Text.Json;
using Fields = global::System.Collections.Generic.Dictionary<(string Path, int Weight), string>;

/// <summary>
/// Works out which element of an edited list is which element of the list that was read, as the game does.
/// <c>[1, 2]</c> to <c>[2, 3]</c> can be two edits, or a removal and a push. The explanation with fewer edits is taken.
/// </summary>
internal static class Pairing
{
    /// <summary>A string is far more often an element's name than something that gets edited.</summary>
    private const int TextWeight = 100;

    /// <summary>About the rounding of a <see cref="float"/>.</summary>
    private const double Tolerance = 1e-5;

    /// <summary>For each old element, the index of the new one that it has become. Both lists are valid.</summary>
    public static int?[] Pair(Shape element, ListNode before, ListNode after) => Choose(FieldsOf(element, before), FieldsOf(element, after)).Likeliest;

    /// <summary>
    /// The likeliest pairing, then the other one unless that is far less likely, and then the likeliest with each tie broken from the end.
    /// </summary>
    public static int?[][] Plausible(Shape element, ListNode before, ListNode after)
    {
        var (old, now) = (FieldsOf(element, before), FieldsOf(element, after));
        var (likeliest, runnerUp) = Choose(old, now);
        var mirrored = Choose([.. Enumerable.Reverse(old)], [.. Enumerable.Reverse(now)]).Likeliest;
        return [likeliest, runnerUp, [.. Enumerable.Reverse(mirrored).Select(place => now.Length - 1 - place)]];
    }

    private static Fields[] FieldsOf(Shape element, ListNode list) => [.. list.Select(json => Flatten(element, json, "", []))];

    private static (int?[] Likeliest, int?[] RunnerUp) Choose(Fields[] old, Fields[] now)
    {
        var inPlace = old.Select((_, index) => index < now.Length ? index : (int?)null).ToArray();
        var byValue = EqualElements(old, now);

        // Elements were only removed, only added or only reordered.
        var isOneStep = byValue.OfType<int>().Count() == Math.Min(old.Length, now.Length);
        AddSimilarElements(old, now, byValue);
        AddNeighbours(now.Length, byValue);
        var saving = Cost(old, now, inPlace) - Cost(old, now, byValue);
        var (likeliest, other) = saving > 0 ? (byValue, inPlace) : (inPlace, byValue);
        return (likeliest, (saving > 0 && isOneStep) || Math.Abs(saving) > TextWeight / 2 ? likeliest : other);
    }

    /// <summary>Adds the identity of each field of a value.</summary>
    private static Fields Flatten(Shape given, Node? node, string path, Fields fields)
    {
        var shape = given.Resolve(node);
        if (node is not ScalarNode && shape is RecordShape { HasFields: true } or { Form: Form.Tuple or Form.Enum })
        {
            foreach (var (key, own, value) in Tree.Children(shape, node).Where(child => child.Shape is not null))
            {
                Flatten(own!, value, path + Json.Identity(key), fields);
            }
        }
        else
        {
            var json = Json.Of(node);
            var read = shape.Read(json, new(ReadMode.Open));
            var isText = json.ValueKind == JsonValueKind.String && shape.Form == Form.Leaf && read is not JsonElement;
            fields[(path, isText ? TextWeight : 1)] = shape.Identity(read);
        }

        return fields;
    }

    private static int?[] EqualElements(Fields[] old, Fields[] now)
    {
        static string TextOf(Fields fields) => Json.Unordered(fields.Select(field => Json.Identity(field.Key.Path) + field.Value));
        var (before, after) = (Array.ConvertAll(old, TextOf), Array.ConvertAll(now, TextOf));

        // Equal elements that did not move must not trade places.
        bool Stayed(int index) => before.Length == after.Length && before[index] == after[index];
        var free = Enumerable.Range(0, after.Length)
            .Where(index => !Stayed(index))
            .GroupBy(index => after[index])
            .ToDictionary(group => group.Key, group => new Queue<int>(group));
        return [.. before.Select((text, index) =>
            Stayed(index) ? index : free.TryGetValue(text, out var places) && places.TryDequeue(out var place) ? place : (int?)null)];
    }

    /// <summary>Pairs edited elements that share a field value which no other element has, such as an id.</summary>
    private static void AddSimilarElements(Fields[] old, Fields[] now, int?[] pairs)
    {
        static Dictionary<((string Path, int Weight) Field, string Value), int> SoleOwners(Fields[] list) => list
            .SelectMany((fields, index) => fields.Select(field => (Field: (field.Key, field.Value), Index: index)))
            .GroupBy(owned => owned.Field, owned => owned.Index)
            .Where(owners => owners.Count() == 1)
            .ToDictionary(owners => owners.Key, owners => owners.First());

        var (newOwners, taken) = (SoleOwners(now), pairs.ToHashSet());
        var votes = SoleOwners(old)
            .Where(owner => newOwners.ContainsKey(owner.Key))
            .GroupBy(owner => (From: owner.Value, To: newOwners[owner.Key]), owner => owner.Key.Field.Weight);
        foreach (var (from, to) in votes.OrderByDescending(weights => weights.Sum()).ThenBy(weights => weights.Key).Select(weights => weights.Key))
        {
            if (pairs[from] is null && taken.Add(to))
            {
                pairs[from] = to;
            }
        }
    }

    /// <summary>An element that is still unpaired takes the free place right after its predecessor's.</summary>
    private static void AddNeighbours(int length, int?[] pairs)
    {
        var (taken, next) = (pairs.ToHashSet(), 0);
        for (var index = 0; index < pairs.Length; index++)
        {
            pairs[index] ??= next < length && taken.Add(next) ? next : null;
            next = (pairs[index] + 1) ?? next;
        }
    }

    /// <summary>How many edits a pairing implies. Sorting the list counts as one, as does changing many elements in the same way.</summary>
    private static int Cost(Fields[] old, Fields[] now, int?[] pairs)
    {
        var places = pairs.OfType<int>().ToArray();
        var edits = old.Where((_, index) => pairs[index] is not null)
            .Zip(places, (before, place) => before.Keys.Union(now[place].Keys)
                .Select(field => (Field: field, Before: before.GetValueOrDefault(field), After: now[place].GetValueOrDefault(field))))
            .SelectMany(fields => fields.Where(change => change.Before != change.After))
            .GroupBy(change => change.Field, change => (change.Before, change.After))
            .Sum(changes => changes.Key.Weight == 1 && IsOneEdit([.. changes]) ? 1 : changes.Key.Weight * changes.Count());
        return old.Length + now.Length - (2 * places.Length) + (places.SequenceEqual(places.Order()) ? 0 : 1) + edits;
    }

    /// <summary>Whether each of one field's changes sets the same value, adds the same amount or multiplies by the same factor.</summary>
    private static bool IsOneEdit((string? Before, string? After)[] changes)
    {
        static double Number(string? text) => double.TryParse(text, CultureInfo.InvariantCulture, out var number) ? number : double.NaN;
        bool AllShare(Func<double, double, double> measure)
        {
            var sizes = Array.ConvertAll(changes, change => measure(Number(change.Before), Number(change.After)));
            return sizes.All(size => Math.Abs(size - sizes[0]) <= Tolerance * Math.Min(Math.Abs(size), Math.Abs(sizes[0])));
        }

        return changes.All(change => change.After == changes[0].After) || AllShare((a, b) => b - a) || AllShare((a, b) => b / a);
    }
}

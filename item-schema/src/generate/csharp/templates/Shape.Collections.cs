namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections.Generic;
using global::System.Linq;
using global::System.Text.Json;

internal abstract partial class Shape
{
    public static Shape List<T>(Shape element, long min = 0, long max = long.MaxValue) =>
        new ListShape<T>(_ => element, new(min, max), Form.List);

    public static Shape Set<T>(Shape element, long min = 0, long max = long.MaxValue) =>
        new ListShape<T>(_ => element, new(min, max), Form.Set);

    public static Shape Map<TKey, TValue>(Shape keys, Shape values, long min = 0, long max = long.MaxValue)
        where TKey : notnull => new MapShape<TKey, TValue>(keys, values, new(min, max));

    /// <summary>A tuple. Both functions take the values in the order of the positions.</summary>
    public static Shape Tuple<T>(Shape[] positions, Func<object?[], T> construct, Func<T, object?[]> deconstruct)
        where T : notnull => Wrapper(Tuple(positions), values => construct((object?[])values!), deconstruct);

    public static Shape Tuple(Shape[] positions) =>
        new ListShape<object?>(index => positions[index], new(positions.Length, positions.Length), Form.Tuple);

    private sealed class ListShape<T>(Func<int, Shape> shapeAt, Length length, Form form) : Shape
    {
        public override string Expected => $"a list{length.Of("element")}";

        public override Form Form => form;

        public override Shape? Child(int index) => index < length.Max ? shapeAt(index) : null;

        public override object? Read(JsonElement json, Walk walk)
        {
            if (json.ValueKind != JsonValueKind.Array)
            {
                return walk.Fail(Expected, json);
            }

            if (!length.Contains(json.GetArrayLength()))
            {
                return walk.Fail(Expected, $"{json.GetArrayLength()}");
            }

            var (list, index) = (new T[json.GetArrayLength()], 0);
            foreach (var item in json.EnumerateArray())
            {
                var value = shapeAt(index).Read(item, walk);
                if (walk.HasFailed)
                {
                    return walk.Under(index);
                }

                list[index++] = (T)value!;
            }

            if (form == Form.Set && list.Length > 1 && FindRepeat(list) is { } repeat)
            {
                return walk.Fail("no repeats in a set", $"{Json.Excerpt(json[repeat])} again") ?? walk.Under(repeat);
            }

            return list;
        }

        public override string Identity(object? value)
        {
            var identities = ((IReadOnlyList<T>)value!).Select((item, index) => shapeAt(index).Identity(item));
            return form == Form.Set ? Json.Unordered(identities) : Json.Ordered(identities);
        }

        protected override void WriteValue(object value, Utf8JsonWriter writer, Walk walk)
        {
            var list = (IReadOnlyList<T>)value;
            writer.WriteStartArray();
            for (var index = 0; index < list.Count; index++)
            {
                shapeAt(index).Write(list[index], writer, walk);
                if (walk.HasFailed)
                {
                    walk.Under(index);
                    return;
                }
            }

            writer.WriteEndArray();
        }

        protected override object RuleValueOf(object value)
        {
            var list = (IReadOnlyList<T>)value;
            var elements = new object?[list.Count];
            for (var index = 0; index < elements.Length; index++)
            {
                elements[index] = shapeAt(index).ForRules(list[index]);
            }

            return form == Form.Set ? RuleValue.Sorted(elements) : elements;
        }

        private int? FindRepeat(T[] list)
        {
            var seen = new HashSet<string>();
            return Array.TrueForAll(list, item => seen.Add(shapeAt(0).Identity(item))) ? null : seen.Count;
        }
    }

    private sealed class MapShape<TKey, TValue>(Shape keys, Shape values, Length length) : Shape
        where TKey : notnull
    {
        public override string Expected => $"an object{length.Of("key")}";

        public override Form Form => Form.Map;

        public override Shape KeyShape => keys;

        public override Shape Child(string key) => values;

        public override object? Read(JsonElement json, Walk walk)
        {
            if (json.ValueKind != JsonValueKind.Object)
            {
                return walk.Fail(Expected, json);
            }

            var members = Json.Members(json);
            if (!length.Contains(members.Count))
            {
                return walk.Fail(Expected, $"{members.Count}");
            }

            var map = new Dictionary<TKey, TValue>(members.Count);
            foreach (var (name, member) in members)
            {
                var key = keys.Parse(name, walk);
                var value = key is null
                    ? walk.Fail($"a key that is {keys.Expected}", Json.Quote(name))
                    : values.Read(member, walk);
                if (walk.HasFailed)
                {
                    return walk.Under(name);
                }

                if (!map.TryAdd((TKey)key!, (TValue)value!))
                {
                    return walk.Fail("one spelling of the key", $"{Json.Quote(name)} as well") ?? walk.Under(name);
                }
            }

            return map;
        }

        public override string Identity(object? value) =>
            Json.Unordered(((IReadOnlyDictionary<TKey, TValue>)value!)
                .Select(pair => $"{keys.Identity(pair.Key)}={values.Identity(pair.Value)}"));

        protected override void WriteValue(object value, Utf8JsonWriter writer, Walk walk)
        {
            writer.WriteStartObject();
            foreach (var (key, member) in (IReadOnlyDictionary<TKey, TValue>)value)
            {
                if (keys.Format(key) is not { } name)
                {
                    walk.Fail($"a key that is {keys.Expected}", Json.Quote($"{key}"));
                    return;
                }

                writer.WritePropertyName(name);
                values.Write(member, writer, walk);
                if (walk.HasFailed)
                {
                    walk.Under(name);
                    return;
                }
            }

            writer.WriteEndObject();
        }

        protected override object RuleValueOf(object value)
        {
            var map = (IReadOnlyDictionary<TKey, TValue>)value;
            var names = map.Select(pair => FormattableString.Invariant($"{keys.ForRules(pair.Key)}")).ToArray();
            var members = map.Select(pair => values.ForRules(pair.Value)).ToArray();
            Array.Sort(names, members, StringComparer.Ordinal);
            return new RuleValue.Members(names, members, isMap: true);
        }
    }
}

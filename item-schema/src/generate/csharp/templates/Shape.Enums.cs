namespace __Namespace__.Serialization;

using global::System;
using global::System.Linq;
using global::System.Text.Json;

internal abstract partial class Shape
{
    public static Shape Enum(Variant[] variants) => new EnumShape(variants);

    /// <summary>A tagged enum. The data of each variant is a record that includes the tag.</summary>
    public static Shape Union(string tag, Variant[] variants) => new UnionShape(tag, variants);

    private sealed class UnionShape(string tag, Variant[] variants) : EnumShape(variants)
    {
        public override string Expected => $"an object whose {Json.Quote(tag)} is {Names}";

        private string Names => List(variant => Json.Quote(variant.Name));

        public override Shape Resolve(Node? json) =>
            json is ObjectNode members && members[tag] is ScalarNode { Value.ValueKind: JsonValueKind.String } name ? Child($"{name}") ?? this : this;

        public override object? Read(JsonElement json, Walk walk)
        {
            if (json.ValueKind != JsonValueKind.Object)
            {
                return walk.Fail(Expected, json);
            }

            var name = json.EnumerateObject()
                .Where(member => walk.IsLenient ? Spelling.Same(member.Name, tag) : member.NameEquals(tag))
                .Select(member => member.Value)
                .LastOrDefault();
            if (name.ValueKind != JsonValueKind.String || Find(name.GetString()!, walk) is not { } variant)
            {
                return walk.Fail(Names, name) ?? walk.Under(tag);
            }

            var data = variant.Data!.Read(json, walk);
            return walk.HasFailed ? null : variant.Wrap(data);
        }

        protected override void WriteValue(object value, Utf8JsonWriter writer, Walk walk) =>
            Holding(value)!.Data!.Write(Holding(value)!.Unwrap(value), writer, walk);

        protected override object? RuleValueOf(object value) => Holding(value)!.Data!.ForRules(value);
    }

    private class EnumShape(Variant[] variants) : Shape
    {
        private const int Listed = 12;

        public override string Expected => List(variant => variant.Sample);

        public override Form Form => Form.Enum;

        public override Shape? Child(string key) => Array.Find(variants, variant => variant.Name == key)?.Data;

        public override object? Read(JsonElement json, Walk walk)
        {
            if (json.ValueKind == JsonValueKind.String)
            {
                return Parse(json.GetString()!, walk) ?? walk.Fail(Expected, json);
            }

            if (walk.IsLenient && ExactNumber.Integer(json) is { } number)
            {
                return Array.Find(variants, one => one.Number == number)?.Wrap(null) ?? walk.Fail(Expected, json);
            }

            if (json.ValueKind != JsonValueKind.Object
                || Json.Members(json).ToArray() is not [var (name, member)]
                || Find(name, walk) is not { Data: { } shape } variant)
            {
                return walk.Fail(Expected, json);
            }

            var data = shape.Read(member, walk);
            return walk.HasFailed ? walk.Under(variant.Name) : variant.Wrap(data);
        }

        public override string Identity(object? value)
        {
            var variant = Holding(value!)!;
            return Json.Identity(variant.Name) + variant.Data?.Identity(variant.Unwrap(value!));
        }

        public override object? Parse(string text, Walk walk) =>
            Find(text, walk) is { Data: null } variant ? variant.Wrap(null) : null;

        public override string? Format(object value) => Holding(value)?.Name;

        protected override void WriteValue(object value, Utf8JsonWriter writer, Walk walk)
        {
            switch (Holding(value))
            {
                case null:
                    walk.Fail(Expected, $"{value}");
                    break;
                case { Data: { } shape } variant:
                    writer.WriteStartObject();
                    writer.WritePropertyName(variant.Name);
                    shape.Write(variant.Unwrap(value), writer, walk);
                    if (walk.HasFailed)
                    {
                        walk.Under(variant.Name);
                        return;
                    }

                    writer.WriteEndObject();
                    break;
                case var variant:
                    writer.WriteStringValue(variant.Name);
                    break;
            }
        }

        protected override object? RuleValueOf(object value) => Holding(value) switch
        {
            { Data: { } shape } variant => new RuleValue.Members([variant.Name], [shape.ForRules(variant.Unwrap(value))]),
            var variant => variant?.Name,
        };

        protected string List(Func<Variant, string> spell) =>
            string.Join(" or ", variants.Take(Listed).Select(spell))
            + (variants.Length > Listed ? $" or one of {variants.Length - Listed} more" : "");

        protected Variant? Holding(object value) => First(value, static (variant, value) => variant.Holds(value));

        protected Variant? Find(string name, Walk walk) => walk.IsLenient
            ? First(name, static (variant, name) => Spelling.Same(name, variant.Name))
                ?? First(name, static (variant, name) => Spelling.IsVariant(name, variant.Name))
            : First(name, static (variant, name) => variant.Name == name);

        /// <summary>As <see cref="Array.Find"/>, without a closure to allocate.</summary>
        private Variant? First<T>(T wanted, Func<Variant, T, bool> matches)
        {
            foreach (var variant in variants)
            {
                if (matches(variant, wanted))
                {
                    return variant;
                }
            }

            return null;
        }
    }
}

/// <summary>One case of an enum, and how its data goes into and comes out of a value.</summary>
internal sealed record Variant(
    string Name,
    Shape? Data,
    Func<object, bool> Holds,
    Func<object?, object> Wrap,
    Func<object, object?> Unwrap)
{
    /// <summary>A number that also reads as this variant in a lenient walk.</summary>
    public long? Number { get; init; }

    public string Sample => Data is null ? Json.Quote(Name) : $"{{{Json.Quote(Name)}: ..}}";

    public static Variant Unit(string name, object value) => new(name, null, value.Equals, _ => value, _ => null);

    /// <summary>A case whose shape reads to <typeparamref name="T"/>.</summary>
    public static Variant Of<T>(string name, Shape data) =>
        new(name, data, value => value is T, value => value!, value => value);

    /// <summary>A case of an older version.</summary>
    public static Variant Untyped(string name, Shape? data = null) => new(
        name,
        data,
        Holds: value => ((Case)value).Name == name,
        Wrap: inner => new Case(name, inner),
        Unwrap: value => ((Case)value).Data);

    private sealed record Case(string Name, object? Data);
}

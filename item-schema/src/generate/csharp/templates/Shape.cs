namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections.Concurrent;
using global::System.Collections.Generic;
using global::System.Runtime.CompilerServices;
using global::System.Text.Json;

/// <summary>How a value holds others.</summary>
internal enum Form
{
    Leaf,
    Record,
    Enum,
    Map,
    List,
    Set,
    Tuple,
}

/// <summary>
/// What the contract says of one value, and how the value maps to C#. The shapes of older versions
/// have no types of their own, and read to plain objects.
/// </summary>
internal abstract partial class Shape
{
    private static readonly Lazy<Dictionary<Type, Shape>> ByType = new(Contract.Types);

    /// <summary>Completes "expected ..".</summary>
    public abstract string Expected { get; }

    /// <summary>
    /// How the value holds others. Use this and <c>Child</c> only on a shape that <see cref="Resolve"/> has returned.
    /// </summary>
    public virtual Form Form => Form.Leaf;

    /// <summary>The shape of a map's keys.</summary>
    public virtual Shape? KeyShape => null;

    public virtual bool IsInteger => false;

    protected virtual bool TakesNull => false;

    public static Shape Of(Type type) => ByType.Value[type];

    /// <summary>A shape that is made on first use, so that it can contain itself.</summary>
    public static Shape Named(Func<Shape> define, [CallerArgumentExpression(nameof(define))] string name = "") =>
        new NamedShape(name, define);

    public static Shape Optional(Shape inner) => new OptionalShape(inner);

    /// <summary>A type of its own that is written as the one value inside it.</summary>
    public static Shape Wrapper<T>(Shape inner, Func<object?, T> wrap, Func<T, object?> unwrap)
        where T : notnull => new WrapperShape<T>(inner, wrap, unwrap);

    /// <summary>Follows names, an option whose value is not null, and a union whose value names a variant.</summary>
    public virtual Shape Resolve(Node? json) => this;

    /// <summary>The shape of what a value has under a key. An unknown key has none.</summary>
    public virtual Shape? Child(string key) => null;

    public virtual Shape? Child(int index) => null;

    /// <summary>Reads a value. The result is meaningless if the walk has failed.</summary>
    public abstract object? Read(JsonElement json, Walk walk);

    /// <summary>
    /// Writes a value. It fails only on errors that the text would not show. Reading the text back finds the others.
    /// </summary>
    public void Write(object? value, Utf8JsonWriter writer, Walk walk)
    {
        if (writer.CurrentDepth > ModuleList.MaxDepth)
        {
            walk.Fail($"at most {ModuleList.MaxDepth} levels of nesting", "more");
        }
        else if (value is not null)
        {
            WriteValue(value, writer, walk);
        }
        else if (TakesNull)
        {
            writer.WriteNullValue();
        }
        else
        {
            walk.Fail(Expected, "null");
        }
    }

    /// <summary>A value in canonical spelling.</summary>
    public JsonElement ToJson(object? value, Walk walk) => Json.Of(writer => Write(value, writer, walk));

    /// <summary>A text that is equal for two values exactly when the game treats them as equal.</summary>
    public virtual string Identity(object? value) => FormattableString.Invariant($"{value}");

    /// <summary>A value as rules see it. See <see cref="RuleValue"/>.</summary>
    public object? ForRules(object? value) => value is null ? null : RuleValueOf(value);

    /// <summary>The text of the nearest number that a resolved shape allows, unless it allows this one or has no nearest.</summary>
    public virtual string? NearestAllowed(JsonElement number) => null;

    /// <summary>The value that a string or the key of a map stands for, if any.</summary>
    public virtual object? Parse(string text, Walk walk) => null;

    /// <summary>The string or key that stands for a value, if any.</summary>
    public virtual string? Format(object value) => null;

    protected abstract void WriteValue(object value, Utf8JsonWriter writer, Walk walk);

    protected abstract object? RuleValueOf(object value);

    private sealed class NamedShape(string name, Func<Shape> define) : Shape
    {
        private static readonly ConcurrentDictionary<string, Shape> Defined = new();
        private Shape? target;

        public override string Expected => Target.Expected;

        public Shape Target => target ??= Defined.GetOrAdd(name, _ => define());

        protected override bool TakesNull => Target.TakesNull;

        public override Shape Resolve(Node? json) => Target.Resolve(json);

        public override object? Read(JsonElement json, Walk walk) => Target.Read(json, walk);

        public override string Identity(object? value) => Target.Identity(value);

        public override object? Parse(string text, Walk walk) => Target.Parse(text, walk);

        public override string? Format(object value) => Target.Format(value);

        protected override void WriteValue(object value, Utf8JsonWriter writer, Walk walk) =>
            Target.WriteValue(value, writer, walk);

        protected override object? RuleValueOf(object value) => Target.RuleValueOf(value);
    }

    private sealed class OptionalShape(Shape inner) : Shape
    {
        public override string Expected => $"{inner.Expected}, or null";

        protected override bool TakesNull => true;

        public override Shape Resolve(Node? json) => json is null ? this : inner.Resolve(json);

        public override object? Read(JsonElement json, Walk walk) =>
            json.ValueKind == JsonValueKind.Null ? null : inner.Read(json, walk);

        public override string Identity(object? value) => value is null ? "null" : inner.Identity(value);

        protected override void WriteValue(object value, Utf8JsonWriter writer, Walk walk) =>
            inner.WriteValue(value, writer, walk);

        protected override object? RuleValueOf(object value) => inner.RuleValueOf(value);
    }

    private sealed class WrapperShape<T>(Shape inner, Func<object?, T> wrap, Func<T, object?> unwrap) : Shape
        where T : notnull
    {
        public override string Expected => inner.Expected;

        public override Shape Resolve(Node? json) => inner.Resolve(json);

        public override object? Read(JsonElement json, Walk walk)
        {
            var value = inner.Read(json, walk);
            return walk.HasFailed ? null : wrap(value);
        }

        public override string Identity(object? value) => inner.Identity(unwrap((T)value!));

        public override object? Parse(string text, Walk walk) => inner.Parse(text, walk) is { } value ? wrap(value) : null;

        public override string? Format(object value) => unwrap((T)value) is { } data ? inner.Format(data) : null;

        protected override void WriteValue(object value, Utf8JsonWriter writer, Walk walk) =>
            inner.Write(unwrap((T)value), writer, walk);

        protected override object? RuleValueOf(object value) => inner.ForRules(unwrap((T)value));
    }
}

using System;
using System.Text.Json.Serialization;

namespace __Namespace__;

/// <summary>
/// A dotted name such as <c>Item.Stolen</c>. As in the game, tags compare without regard to ASCII
/// case, and keep their spelling. Unreal's names and asset ids compare in the same way, and have this type.
/// </summary>
[JsonConverter(typeof(Serialization.Converter<Tag>))]
public readonly struct Tag : IEquatable<Tag>
{
    private readonly string? text;

    /// <summary>Makes a tag. Its syntax is checked when it is written.</summary>
    public Tag(string text) => this.text = text;

    /// <summary>Makes a tag. Its syntax is checked when it is written.</summary>
    public static implicit operator Tag(string text) => new(text);

    /// <summary>Whether the tags are the same, ignoring ASCII case.</summary>
    public static bool operator ==(Tag left, Tag right) => left.Equals(right);

    /// <summary>Whether the tags differ by more than ASCII case.</summary>
    public static bool operator !=(Tag left, Tag right) => !left.Equals(right);

    /// <summary>
    /// Whether this is that tag or lies under it: <c>A.B</c> matches <c>A</c>, and <c>AB</c> does not.
    /// </summary>
    public bool Matches(Tag ancestor) =>
        text is not null && $"{Folded}.".StartsWith($"{ancestor.Folded}.", StringComparison.Ordinal);

    /// <inheritdoc/>
    public bool Equals(Tag other) => Serialization.Spelling.Same(ToString(), other.ToString());

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is Tag other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => ToString().GetHashCode(StringComparison.OrdinalIgnoreCase);

    /// <summary>The tag as it was spelled.</summary>
    public override string ToString() => text ?? "";

    internal string Folded => Serialization.Spelling.Fold(ToString());
}

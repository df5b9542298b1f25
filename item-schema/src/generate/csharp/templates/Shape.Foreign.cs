namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections.Concurrent;
using global::System.Collections.Generic;
using global::System.Linq;
using global::System.Runtime.CompilerServices;
using global::System.Text.Json;
using global::System.Text.RegularExpressions;

internal abstract partial class Shape
{
    /// <summary>
    /// A value that the contract knows only by a draft-07 schema, with the shape of each <c>$ref</c> in it.
    /// </summary>
    public static Shape Foreign(string schema, Dictionary<string, Shape> references) =>
        new ForeignShape(Json.Constant(schema), references);

    private sealed class ForeignShape(JsonElement root, Dictionary<string, Shape> references) : Shape
    {
        private static readonly ConcurrentDictionary<string, Regex> Patterns = new();

        public override string Expected => "a value that its schema allows";

        public override object? Read(JsonElement json, Walk walk)
        {
            try
            {
                return !Json.CheckStrings(json, walk, allowsNul: false) ? null
                    : Allows(root, json) ? json.Clone()
                    : walk.Fail(Expected, json);
            }
            catch (RegexMatchTimeoutException)
            {
                return walk.Fail(Expected, "a string that takes too long to match");
            }
            catch (RegexParseException error)
            {
                return walk.Fail($"its schema has a pattern that .NET cannot run: {error.Message}");
            }
        }

        public override string Identity(object? value) => Json.Identity((JsonElement)value!);

        protected override object? RuleValueOf(object value) =>
            value is JsonElement { ValueKind: not (JsonValueKind.Null or JsonValueKind.Undefined) } ? Identity(value) : null;

        protected override void WriteValue(object value, Utf8JsonWriter writer, Walk walk)
        {
            if (value is JsonElement { ValueKind: not JsonValueKind.Undefined } json)
            {
                writer.WriteRawValue(json.GetRawText(), skipInputValidation: true);
            }
            else
            {
                walk.Fail(Expected, "an empty JsonElement");
            }
        }

        private static JsonElement Get(JsonElement schema, string keyword) =>
            schema.ValueKind == JsonValueKind.Object && schema.TryGetProperty(keyword, out var value) ? value : default;

        private static IEnumerable<JsonElement> OneOrMore(JsonElement json) =>
            json.ValueKind == JsonValueKind.Array ? json.EnumerateArray() : [json];

        private static bool HasType(JsonElement json, string? type) => json.ValueKind switch
        {
            JsonValueKind.Null => type == "null",
            JsonValueKind.String => type == "string",
            JsonValueKind.Array => type == "array",
            JsonValueKind.Object => type == "object",
            JsonValueKind.Number => type == "number" || (type == "integer" && double.IsInteger(Nearest(json))),
            _ => type == "boolean",
        };

        private static double Nearest(JsonElement number) => number.TryGetDouble(out var value) ? value : double.NaN;

        private static int Compare(JsonElement number, JsonElement bound) =>
            ExactNumber.Integer(number) is { } left && ExactNumber.Integer(bound) is { } right
                ? left.CompareTo(right)
                : Nearest(number).CompareTo(Nearest(bound));

        private static bool IsMultiple(JsonElement number, JsonElement unit) =>
            number.TryGetDecimal(out var value) && unit.TryGetDecimal(out var step) && step != 0
                ? value % step == 0
                : Nearest(number) % Nearest(unit) == 0;

        private static bool IsMatch(string pattern, string text) =>
            Patterns.GetOrAdd(pattern, source => new(Translate(source), RegexOptions.None, TimeSpan.FromSeconds(1)))
                .IsMatch(text);

        /// <summary>
        /// Rewrites a pattern for .NET, where <c>$</c> also matches before a final newline, and <c>\d</c> and <c>\w</c>
        /// go beyond ASCII.
        /// </summary>
        private static string Translate(string pattern) =>
            Regex.Replace(pattern, @"\\.|\[(\\.|[^\]\\])*\]|\$", token => token.Value switch
            {
                "$" => @"\z",
                @"\d" => "[0-9]",
                @"\D" => "[^0-9]",
                @"\w" => "[0-9A-Za-z_]",
                @"\W" => "[^0-9A-Za-z_]",
                ['[', ..] and var set =>
                    Regex.Replace(set, @"\\.", escape =>
                        escape.Value switch { @"\d" => "0-9", @"\w" => "0-9A-Za-z_", var other => other }),
                var other => other,
            });

        private static bool AllowsNumber(string keyword, JsonElement rule, JsonElement json) => keyword switch
        {
            "minimum" => Compare(json, rule) >= 0,
            "maximum" => Compare(json, rule) <= 0,
            "exclusiveMinimum" => Compare(json, rule) > 0,
            "exclusiveMaximum" => Compare(json, rule) < 0,
            "multipleOf" => IsMultiple(json, rule),
            _ => true,
        };

        private static bool AllowsString(string keyword, JsonElement rule, JsonElement json) => keyword switch
        {
            "minLength" => json.GetString()!.EnumerateRunes().Count() >= rule.GetDouble(),
            "maxLength" => json.GetString()!.EnumerateRunes().Count() <= rule.GetDouble(),
            "pattern" => IsMatch(rule.GetString()!, json.GetString()!),
            _ => true,
        };

        private static bool IsListed(JsonElement schema, string key) =>
            Get(Get(schema, "properties"), key).ValueKind != JsonValueKind.Undefined
            || (Get(schema, "patternProperties") is { ValueKind: JsonValueKind.Object } patterns
                && patterns.EnumerateObject().Any(pattern => IsMatch(pattern.Name, key)));

        /// <summary>Whether the schema allows the value. A missing schema allows everything.</summary>
        private bool Allows(JsonElement schema, JsonElement json)
        {
            if (Get(schema, "$ref") is { ValueKind: JsonValueKind.String } reference)
            {
                var target = (ForeignShape)((NamedShape)references[reference.GetString()!]).Target;
                return target.AllowsAtRoot(json);
            }

            return schema.ValueKind == JsonValueKind.Object
                ? schema.EnumerateObject().All(keyword => Allows(schema, keyword.Name, keyword.Value, json))
                : schema.ValueKind != JsonValueKind.False;
        }

        private bool AllowsAtRoot(JsonElement json)
        {
            // Without this, a schema that refers only to itself would overflow the stack and end the process.
            RuntimeHelpers.EnsureSufficientExecutionStack();
            return Allows(root, json);
        }

        private bool Allows(JsonElement schema, string keyword, JsonElement rule, JsonElement json) => keyword switch
        {
            "type" => OneOrMore(rule).Any(type => HasType(json, type.GetString())),
            "const" => Json.Identity(rule) == Json.Identity(json),
            "enum" => rule.EnumerateArray().Select(Json.Identity).Contains(Json.Identity(json)),
            "allOf" => rule.EnumerateArray().All(option => Allows(option, json)),
            "anyOf" => rule.EnumerateArray().Any(option => Allows(option, json)),
            "oneOf" => rule.EnumerateArray().Count(option => Allows(option, json)) == 1,
            "not" => !Allows(rule, json),
            "if" => Allows(Get(schema, Allows(rule, json) ? "then" : "else"), json),
            _ => json.ValueKind switch
            {
                JsonValueKind.Number => AllowsNumber(keyword, rule, json),
                JsonValueKind.String => AllowsString(keyword, rule, json),
                JsonValueKind.Array => AllowsList(schema, keyword, rule, json),
                JsonValueKind.Object => AllowsObject(schema, keyword, rule, json),
                _ => true,
            },
        };

        private bool AllowsList(JsonElement schema, string keyword, JsonElement rule, JsonElement json) =>
            keyword switch
            {
                "minItems" => json.GetArrayLength() >= rule.GetDouble(),
                "maxItems" => json.GetArrayLength() <= rule.GetDouble(),
                "uniqueItems" =>
                    !rule.GetBoolean() || json.EnumerateArray().DistinctBy(Json.Identity).Count() == json.GetArrayLength(),
                "contains" => json.EnumerateArray().Any(element => Allows(rule, element)),
                "items" when rule.ValueKind == JsonValueKind.Array =>
                    rule.EnumerateArray().Zip(json.EnumerateArray()).All(pair => Allows(pair.First, pair.Second)),
                "items" => json.EnumerateArray().All(element => Allows(rule, element)),
                "additionalItems" when Get(schema, "items") is { ValueKind: JsonValueKind.Array } items =>
                    json.EnumerateArray().Skip(items.GetArrayLength()).All(element => Allows(rule, element)),
                _ => true,
            };

        private bool AllowsObject(JsonElement schema, string keyword, JsonElement rule, JsonElement json) =>
            keyword switch
            {
                "minProperties" => Json.Members(json).Count >= rule.GetDouble(),
                "maxProperties" => Json.Members(json).Count <= rule.GetDouble(),
                "required" => rule.EnumerateArray().All(key => json.TryGetProperty(key.GetString()!, out _)),
                "properties" => Json.Members(json).All(member => Allows(Get(rule, member.Key), member.Value)),
                "patternProperties" => rule.EnumerateObject().All(pattern =>
                    Json.Members(json).All(member =>
                        !IsMatch(pattern.Name, member.Key) || Allows(pattern.Value, member.Value))),
                "additionalProperties" =>
                    Json.Members(json).All(member => IsListed(schema, member.Key) || Allows(rule, member.Value)),
                "propertyNames" =>
                    Json.Members(json).Keys.All(key => Allows(rule, Json.Constant($"\"{JsonEncodedText.Encode(key)}\""))),
                "dependencies" => rule.EnumerateObject().Where(need => json.TryGetProperty(need.Name, out _)).All(need =>
                    need.Value.ValueKind == JsonValueKind.Array
                        ? AllowsObject(schema, "required", need.Value, json)
                        : Allows(need.Value, json)),
                _ => true,
            };
    }
}

namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections.Generic;
using global::System.Globalization;
using global::System.Linq;
using global::System.Text.Json;
using static RuleValue;

/// <summary>A part of a rule's check: an operation and its operands, on the values of <see cref="RuleValue"/>.</summary>
internal sealed class RuleExpression
{
    private const int MaxRounds = __MaxRounds__;
    private const int MaxCharacters = __MaxCharacters__;

    private readonly Op op;
    private readonly RuleExpression[] operands = [];
    private readonly object? constant;
    private readonly int index;
    private readonly Lazy<Automaton>? pattern;

    public RuleExpression(JsonElement row)
    {
        op = Enum.Parse<Op>(row[0].GetString()!);
        switch (op)
        {
            case Op.Constant when row[1].ValueKind is JsonValueKind.True or JsonValueKind.False:
                constant = Of(row[1].GetBoolean());
                break;
            case Op.Constant:
                constant = row[1].GetString() is { } text ? string.Intern(text) : null;
                break;
            case Op.Integer:
                constant = ParseInteger(row[1].GetString()!);
                break;
            case Op.Module or Op.Variable:
                index = row[1].GetInt32();
                break;
            default:
                operands = [.. row.EnumerateArray().Skip(1).Select(operand => new RuleExpression(operand))];
                pattern = op == Op.Matches ? new(() => new(Json.Constant((string)operands[1].constant!))) : null;
                break;
        }
    }

    private enum Op
    {
        Constant, Integer, Module, Variable,
        Not, And, Or, If, Equal, Less,
        Add, Subtract, Multiply, Divide, Remainder,
        List, Sort, Element, Member, Entry, HasKey, HasElement, Keys, IntegerKeys, Digits, Size,
        Length, StartsWith, EndsWith, Contains, IsUnder, Matches,
        All, Exists, ExistsOne, Filter,
    }

    public object? Evaluate(in Scope scope)
    {
        switch (op)
        {
            case Op.Constant or Op.Integer:
                return constant;
            case Op.Module:
                return scope.Modules[index];
            case Op.Variable:
                return scope.Variables[index];
            case Op.And or Op.Or:
                var (decisive, first) = (Of(op == Op.Or), operands[0].Evaluate(scope));
                var second = first == decisive ? first : operands[1].Evaluate(scope);
                return second == decisive || (first == second && first is bool) ? second : Error;
            case Op.If:
                return operands[0].Evaluate(scope) is bool truth ? operands[truth ? 1 : 2].Evaluate(scope) : Error;
            case Op.List:
                var elements = new object?[operands.Length];
                for (var place = 0; place < elements.Length; place++)
                {
                    elements[place] = operands[place].Evaluate(scope);
                }

                return Array.IndexOf(elements, Error) < 0 ? elements : Error;
            case Op.All or Op.Exists or Op.ExistsOne or Op.Filter:
                return operands[0].Evaluate(scope) is object?[] list && scope.Allows(list.Length) ? Repeat(list, scope) : Error;
            default:
                var left = operands[0].Evaluate(scope);
                var right = operands.Length > 1 ? operands[1].Evaluate(scope) : null;
                return left == Error || right == Error ? Error : Apply(left, right, scope);
        }
    }

    private static object ParseInteger(string digits) => Int128.Parse(digits, CultureInfo.InvariantCulture);

    private static bool IsLong(Int128 value) => value >= long.MinValue && value <= long.MaxValue;

    private static int CountCharacters(string text) => text.Length - text.Count(char.IsLowSurrogate);

    private static bool HasElement(object?[] list, object? wanted) => Array.Exists(list, element => Compare(element, wanted) == 0);

    private object? Apply(object? left, object? right, in Scope scope) => (op, left, right) switch
    {
        (Op.Member, Members all, string key) => all.IndexOf(key) is >= 0 and var at ? all.Values[at] : null,
        (Op.Member, string, string) => null,
        (Op.Equal, _, _) => Of(Compare(left, right) == 0),
        (Op.Not, bool truth, _) => Of(!truth),
        (Op.Less, not null, not null) => Of(Compare(left, right) < 0),
        (Op.Entry, Members all, string key) when all.IndexOf(key) is >= 0 and var at => all.Values[at],
        (Op.HasKey, Members all, string key) => Of(all.IndexOf(key) >= 0),
        (Op.HasElement, object?[] list, _) when scope.Allows(list.Length) => Of(HasElement(list, right)),
        (Op.Element, object?[] list, Int128 at) when at >= 0 && at < list.Length => list[(int)at],
        (Op.Sort, object?[] list, _) => Sorted([.. list]),
        (Op.Keys, Members all, _) when scope.Allows(all.Keys.Length) => Sorted([.. all.Keys]),
        (Op.IntegerKeys, Members all, _) when scope.Allows(all.Keys.Length) => Sorted([.. all.Keys.Select(ParseInteger)]),
        (Op.Digits, Int128 number, _) => number.ToString(CultureInfo.InvariantCulture),
        (Op.Size, object?[] list, _) => (Int128)list.Length,
        (Op.Size, Members all, _) => (Int128)all.Keys.Length,
        (Op.Length, string text, _) when scope.MayScan(text) => (Int128)CountCharacters(text),
        (Op.StartsWith, string text, string part) => Of(text.StartsWith(part, StringComparison.Ordinal)),
        (Op.EndsWith, string text, string part) => Of(text.EndsWith(part, StringComparison.Ordinal)),
        (Op.IsUnder, string tag, string parent) =>
            Of(tag.StartsWith(parent, StringComparison.Ordinal) && (tag.Length == parent.Length || tag[parent.Length] == '.')),
        (Op.Contains, string text, string part) when scope.MayScan(text) => Of(text.Contains(part, StringComparison.Ordinal)),
        (Op.Matches, string text, _) when scope.MayScan(text) => Of(pattern!.Value.IsFoundIn(text)),
        (_, Int128 a, Int128 b) when IsLong(a) && IsLong(b) && Compute(a, b) is { } result && IsLong(result) => result,
        _ => Error,
    };

    private Int128? Compute(Int128 a, Int128 b) => op switch
    {
        Op.Add => a + b,
        Op.Subtract => a - b,
        Op.Multiply => a * b,
        Op.Divide when b != 0 => a / b,
        Op.Remainder when b != 0 && IsLong(a / b) => a % b,
        _ => null,
    };

    private object Repeat(object?[] list, in Scope outer)
    {
        var scope = new Scope(outer.Modules, [.. outer.Variables, null], outer.Rounds * list.Length);
        var (decisive, hasFailed) = (Of(op == Op.Exists), false);
        var passed = op is Op.ExistsOne or Op.Filter ? new List<object?>() : null;
        foreach (var element in list)
        {
            scope.Variables[^1] = element;
            var truth = operands[1].Evaluate(scope);
            if (passed is null && truth == decisive)
            {
                return decisive;
            }

            hasFailed |= truth is not bool;
            if (truth == True)
            {
                passed?.Add(element);
            }
        }

        return hasFailed ? Error : passed is null ? Of(op == Op.All) : op == Op.Filter ? passed.ToArray() : Of(passed.Count == 1);
    }

    /// <summary><c>Rounds</c> is the product of the lengths of the enclosing loops.</summary>
    internal readonly record struct Scope(object?[] Modules, object?[] Variables, long Rounds)
    {
        public bool Allows(int length) => length * Rounds <= MaxRounds;

        /// <summary>
        /// Whether the text is within the limit on characters. A character takes one or two UTF-16 units.
        /// </summary>
        public bool MayScan(string text) =>
            text.Length * Rounds <= MaxCharacters
            || (text.Length * Rounds <= 2L * MaxCharacters && CountCharacters(text) * Rounds <= MaxCharacters);
    }
}

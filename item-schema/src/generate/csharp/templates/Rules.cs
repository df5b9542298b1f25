namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections.Generic;
using global::System.Linq;
using global::System.Text.Json;

/// <summary>Runs the rules of <c>rules.toml</c>.</summary>
internal static class Rules
{
    private static readonly Rule[] All = Array.ConvertAll(Contract.Rules(), row => new Rule(Json.Constant(row)));

    private static readonly (ModuleType Type, bool IsOld)[] Named =
        Array.ConvertAll(Contract.RuleModules(), named => (ModuleType.Named(named.Name)!, named.IsOld));

    /// <summary>
    /// The rules that a list breaks. Without the old list, rules about it are skipped for a new item, and count as
    /// broken for any other.
    /// </summary>
    public static IReadOnlyList<ModuleList.Violation> Broken(ModuleList list, ModuleList? before, bool isNew, RuleContext? context = null)
    {
        var modules = new object?[Named.Length];
        for (var index = 0; index < modules.Length; index++)
        {
            var (type, isOld) = Named[index];
            modules[index] = (isOld ? before : list)?.Giving(type.Name) switch
            {
                null => isOld && before is null ? RuleValue.Error : null,
                { IsRead: true } entry => type.ShapeAt(type.Newest)!.ForRules(entry.Module),
                _ => RuleValue.Error,
            };
        }

        List<ModuleList.Violation>? broken = null;
        foreach (var rule in All)
        {
            var runs = (rule.On is null || rule.On == context?.Occasion) && !(isNew && rule.IsAboutChange);
            if (runs && rule.ViolationBy(modules, hasPast: before is not null, context) is { } violation)
            {
                (broken ??= []).Add(violation);
            }
        }

        return (IReadOnlyList<ModuleList.Violation>?)broken ?? [];
    }

    private sealed class Rule(JsonElement row)
    {
        private readonly int[] needs = Indices(row, "needs");
        private readonly int[] names = Indices(row, "names");
        private readonly RuleExpression check = new(row.GetProperty("check"));
        private readonly ModuleList.Violation violation =
            new(row.GetProperty("name").GetString()!, row.GetProperty("message").GetString()!);

        /// <summary>The occasion that it is for, if any.</summary>
        public string? On { get; } = row.GetProperty("on").GetString();

        public bool IsAboutChange { get; } = row.GetProperty("isAboutChange").GetBoolean();

        /// <summary>
        /// The violation of this rule, if any. A module is null if the item lacks it, and an error if its entry was not
        /// read.
        /// </summary>
        public ModuleList.Violation? ViolationBy(object?[] modules, bool hasPast, RuleContext? context)
        {
            foreach (var index in needs)
            {
                if (modules[index] is null)
                {
                    return null;
                }
            }

            if (IsAboutChange && !hasPast)
            {
                return violation with { Cause = "it needs the old item: call ValidateChange, or ValidateNew for a new item" };
            }

            foreach (var index in names)
            {
                if (modules[index] == RuleValue.Error)
                {
                    return violation with { Cause = $"the {(Named[index].IsOld ? "old " : "")}{Named[index].Type.Name} was not read" };
                }
            }

            var result = check.Evaluate(new(modules, On is null ? [] : [context!.Values], 1));
            return result == RuleValue.True ? null
                : result == RuleValue.False ? violation
                : violation with { Cause = "its check ends in an error" };
        }

        private static int[] Indices(JsonElement row, string key) =>
            [.. row.GetProperty(key).EnumerateArray().Select(index => index.GetInt32())];
    }
}

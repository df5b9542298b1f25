// Runs every method of Checks, and prints the name of each that passes.

using System;
using System.Reflection;

foreach (var check in typeof(Checks).GetMethods(BindingFlags.Public | BindingFlags.Static))
{
    check.Invoke(null, BindingFlags.DoNotWrapExceptions, null, null, null);
    Console.WriteLine(check.Name);
}

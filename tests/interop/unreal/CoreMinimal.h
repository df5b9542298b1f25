// A stand-in for the engine's declarations: as much as a generated header uses, with the engine's `explicit`s.

#pragma once

#include <cstdint>
#include <initializer_list>

#define USTRUCT(...)
#define UENUM(...)
#define UPROPERTY(...)
#define GENERATED_BODY()
#define GAME_API
#define TEXT(text) u##text
#define UE_VERSION_OLDER_THAN(major, minor, patch) ((major) * 100 + (minor) > 508)
#define MIN_int64 INT64_MIN

using int8 = std::int8_t;
using int16 = std::int16_t;
using int32 = std::int32_t;
using int64 = long long;
using uint8 = std::uint8_t;
using uint16 = std::uint16_t;
using uint32 = std::uint32_t;
using uint64 = unsigned long long;
using TCHAR = char16_t;

struct FString { FString(); FString(const TCHAR*); };
struct FName { FName(); FName(const TCHAR*); };
struct FText { static FText FromString(const FString&); };
struct FGuid { FGuid(); explicit FGuid(uint32, uint32, uint32, uint32); };
struct FDateTime { FDateTime(); FDateTime(int64); };
struct FTimespan { FTimespan(); FTimespan(int64); };
struct FSoftObjectPath { FSoftObjectPath(); FSoftObjectPath(const FString&); };
struct FPrimaryAssetId { FPrimaryAssetId(); explicit FPrimaryAssetId(const FString&); };
struct FGameplayTag { static FGameplayTag RequestGameplayTag(const FName&, bool); };
struct FGameplayTagContainer {};

// These have no default constructor here, since the engine's leaves them uninitialized.
struct FColor { FColor(uint8, uint8, uint8, uint8); };
struct FLinearColor { FLinearColor(float, float, float, float); };
struct FIntPoint { FIntPoint(int32, int32); };
struct FVector2D { FVector2D(double, double); };
struct FVector { FVector(double, double, double); };
struct FRotator { FRotator(double, double, double); };
struct FQuat { FQuat(double, double, double, double); };
struct FTransform { FTransform(); FTransform(const FQuat&, const FVector&, const FVector&); };

template <typename K, typename V> struct TPairInitializer { TPairInitializer(const K&, const V&); };
template <typename T> struct TArray { TArray(); TArray(std::initializer_list<T>); };
template <typename T> struct TSet { TSet(); TSet(std::initializer_list<T>); };
template <typename K, typename V> struct TMap { TMap(); TMap(std::initializer_list<TPairInitializer<K, V>>); };
template <typename T> struct TOptional { TOptional(); TOptional(const T&); };

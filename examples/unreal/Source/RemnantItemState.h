#pragma once

#include "CoreMinimal.h"
#include "GameplayTagContainer.h"
#include "ItemInstanceStateModule.h"
#include "RolledModifier.h"
#include "RemnantItemState.generated.h"

/** The stages of a Remnant. */
UENUM(BlueprintType)
enum class ERemnantState : uint8
{
	Sealed = 0 UMETA(ToolTip = "Its echo mods are hidden, and do nothing."),
	Awakened = 1 UMETA(ToolTip = "Its Desire was met."),
};

/** A modifier that sleeps in a Remnant. */
USTRUCT(BlueprintType)
struct REMNANT_API FEchoMod
{
	GENERATED_BODY()

	UPROPERTY(BlueprintReadOnly, Category = "Remnant")
	FRolledModifier RolledModifier;

	/** Whether the player can see it. */
	UPROPERTY(BlueprintReadOnly, Category = "Remnant")
	uint8 bIsRevealed : 1 = false;

	/** Whether it has its effect. */
	UPROPERTY(BlueprintReadOnly, Category = "Remnant")
	uint8 bIsActive : 1 = false;
};

/** A task that awakens a Remnant. */
USTRUCT(BlueprintType)
struct REMNANT_API FDesire
{
	GENERATED_BODY()

	UPROPERTY(BlueprintReadOnly, Category = "Remnant")
	FGameplayTag TaskTag; // The deeds that count.

	UPROPERTY(BlueprintReadOnly, Category = "Remnant", meta = (ClampMin = "0"))
	int32 Progress = 0; // How many are done.

	UPROPERTY(BlueprintReadOnly, Category = "Remnant", meta = (ClampMin = "0"))
	int32 Target = 1; // How many it takes.
};

/** How far a Remnant has come. */
USTRUCT(BlueprintType)
struct REMNANT_API FRemnantItemState : public FItemInstanceStateModule
{
	GENERATED_BODY()

	/** With `ItemRequired`, a save that has lost this key is flagged, and does not read as sealed. */
	UPROPERTY(BlueprintReadOnly, Category = "Remnant", meta = (ItemRequired, ToolTip = "Whether it has awakened."))
	ERemnantState State = ERemnantState::Sealed;

	/** The modifiers that it gains on awakening. */
	UPROPERTY(BlueprintReadOnly, Category = "Remnant")
	TArray<FEchoMod> EchoMods;

	/** What it wants from its bearer. */
	UPROPERTY(BlueprintReadOnly, Category = "Remnant")
	FDesire ActiveDesire;

	/** The age that it comes from. */
	UPROPERTY(BlueprintReadOnly, Category = "Remnant")
	FGameplayTag Era;

	/** The pool that its echo mods were drawn from. */
	UPROPERTY(BlueprintReadOnly, Category = "Remnant")
	TSoftObjectPtr<class UDataAsset> PoolRef;

	/** How many of each kind of foe it has seen fall. */
	UPROPERTY(BlueprintReadOnly, Category = "Remnant")
	TMap<FGameplayTag, int32> Kills = {};

	UPROPERTY(Transient)
	bool bIsGlowing = false;
};

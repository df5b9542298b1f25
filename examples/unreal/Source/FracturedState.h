#pragma once

#include "CoreMinimal.h"
#include "ItemInstanceStateModule.h"
#include "RolledModifier.h"
#include "FracturedState.generated.h"

/** A modifier that no craft can change any more. */
USTRUCT(BlueprintType)
struct REMNANT_API FFracturedState : public FItemInstanceStateModule
{
	GENERATED_BODY()

	UPROPERTY() FRolledModifier FracturedMod;
};
